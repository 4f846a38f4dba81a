"""purelr itself, for `purelr conform`: the shortest example of the protocol."""

import json
import sys

import purelr

try:
    reply = {"params": purelr.fit(**json.load(sys.stdin)).params}
except purelr.SeparationError:
    reply = {"verdict": "separated"}
except purelr.CollinearityError:
    reply = {"verdict": "rank_deficient"}
print(json.dumps(reply))
