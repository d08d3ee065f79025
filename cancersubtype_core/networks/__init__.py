"""The classifiers: fold changes → deep features → class scores."""
