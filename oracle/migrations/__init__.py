"""Turns what earlier releases stored into today's forms as it is loaded, so that no other code knows of them.

- `readings`: how an old result's source was read. The codecs call it on each result.
- `modules` and `pickles`: where pickled classes have moved, and how their state has changed.
- `jobs`: how the job of an old journal read its inputs.
- `proofs`: what the checker excuses in the oldest answers.
"""
