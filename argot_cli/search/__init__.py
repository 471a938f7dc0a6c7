"""Goals, ranking, the searches and the profile."""
