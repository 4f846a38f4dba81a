"""What a fit gives: a classifier, its figures, its summary and its saved form."""

from .model import Model as Model  # Pickles name the class as purelr.model.Model.
