"""Why a problem has no answer. These raise errors; none of them can make an answer pass."""
