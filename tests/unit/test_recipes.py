"""Which settings count as a change to a result."""

from noisymt.pipeline.freshness.recipes import settings_in
from noisymt.systems.http import Http


def recorded(**keys):
    return settings_in(Http(kind="http", url="http://localhost/v1", model="m", **keys).as_json())


def test_a_key_that_is_not_set_is_not_recorded():
    assert "key_variable" not in recorded() and "cut_at" not in recorded()["decoding"]


def test_leaving_a_field_out_of_a_request_is_a_change():
    assert recorded(request={"temperature": None}) != recorded()
