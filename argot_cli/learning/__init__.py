"""argot-learn: from a user's records to the counts of their language and of their users' disguises."""
