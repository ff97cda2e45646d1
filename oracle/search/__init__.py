"""From a concept to a polynomial and a witness. Floating point proposes; integers decide."""
