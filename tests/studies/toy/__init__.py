"""The smallest study: it counts a concept's variables. test_contract.py adds it to a copy of the package."""
