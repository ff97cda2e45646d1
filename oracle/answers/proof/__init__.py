"""The two halves of a proof as data: polynomials and witnesses. The package `check` checks them."""
