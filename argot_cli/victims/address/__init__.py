"""A victim's URL or command line: which parts may be shown, and whether two runs used the same victim.

Shown are the scheme, host and port; the program, its options' names and a module after `python -m`; a file's
name without its folder; versions, small numbers and words that are usual for classifiers; and a plain name that
is marked as a model's or a version's. An hf:, onnx: or py: address is shown whole.

A key is known by its name (--api-key, access_token, ${SHOP_KEY}), its place (a URL's password, the segment
after /key/), its form (Bearer, a JSON Web Token, sk-), or a value of 16 characters or more that a variable
named like a key also holds.

Errors that a victim echoes are masked too: the hidden parts of its address, header values, each ${NAME},
variables named like a key, and a dialect's keys. With a user's own dialect, so is every --param that is not
known to be harmless.

A run that an older release began has no identity, and is checked by the victim's name alone.
"""
