"""`python -m purelr`."""

try:
    from .cli import main
except ImportError as error:
    raise SystemExit(f"this copy of purelr has no command line: {error}") from None

raise SystemExit(main())
