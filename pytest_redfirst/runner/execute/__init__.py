"""While tests run: the proof of each gate, and then its real test on the candidate."""
