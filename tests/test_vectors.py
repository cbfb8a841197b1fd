import pytest

from relcon.conformance.vectors import differences, find_vectors, run_vector


@pytest.mark.parametrize("vector", find_vectors(), ids=lambda vector: vector.name)
def test_vector(vector):
    assert differences(vector, run_vector(vector).to_json()) == []
