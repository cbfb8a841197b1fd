"""Keys, signed envelopes and the verifier's trust file."""
