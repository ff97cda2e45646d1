"""Results as lines of JSON, and back."""
