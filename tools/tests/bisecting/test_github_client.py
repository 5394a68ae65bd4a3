import time

import pytest
from stand_ins import TOKEN, serving

from iree_regress.system.faults import Fault
from iree_regress.system.github import GitHub, NotFound


@pytest.fixture
def client(monkeypatch):
    def connect(url, token=TOKEN):
        monkeypatch.setenv("IREE_REGRESS_GITHUB_API", url)
        monkeypatch.setenv("GH_TOKEN", token)
        return GitHub()

    return connect


def test_the_token_stays_with_the_api_through_redirects_and_pages(client, tmp_path):
    def answer(path, *_):
        if path == "/list":
            return 200, {"Link": f'<{other.url}/more>; rel="next"'}, [1]
        return 302, {"Location": "/file" if path == "/moved" else f"{other.url}/blob"}, b""

    with serving(lambda *_: (200, {}, [2])) as other, serving(answer) as api:
        with client(api.url) as github:
            assert list(github.items("/list")) == [1, 2]
            github.download("/moved", tmp_path / "file", 100)
        assert (tmp_path / "file").read_text() == "[2]"
        assert [token for _, token in api.requests] == [f"Bearer {TOKEN}"] * 3
        assert other.requests == [("/more", None), ("/blob", None)]


@pytest.mark.parametrize(
    "refusal", [(403, {"Retry-After": 0}), (429, {"Retry-After": 0}), (502, {})]
)
def test_a_short_refusal_is_waited_out(client, refusal):
    answers = iter([(*refusal, {}), (200, {}, {"id": 7})])
    with serving(lambda *_: next(answers)) as api, client(api.url) as github:
        assert github.get("/issue") == {"id": 7}


def test_a_secondary_rate_limit_is_not_a_bad_token(client, monkeypatch):
    waits = []
    monkeypatch.setattr("iree_regress.system.github._sleep", waits.append)
    message = "You have exceeded a secondary rate limit. Please wait a few minutes."
    refusal = 403, {"x-ratelimit-remaining": 4000}, {"message": message}
    answers = iter([refusal, (200, {}, {"id": 7}), refusal, refusal])
    with serving(lambda *_: next(answers)) as api, client(api.url) as github:
        assert (github.get("/issue"), waits) == ({"id": 7}, [60])
        with pytest.raises(Fault, match="rate limit ends in 2 min") as caught:
            github.get("/issue")
    assert "TOKEN" not in str(caught.value)


def test_a_long_rate_limit_says_when_it_ends(client):
    headers = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 1800}
    with serving(lambda *_: (403, headers, {"message": "API rate limit exceeded"})) as api:
        with client(api.url, "") as github, pytest.raises(Fault, match=r"30 min; set GITHUB_TOKEN"):
            github.get("/issue")
        assert api.requests == [("/issue", None)]


@pytest.mark.parametrize(
    ("status", "body", "kind", "words"),
    [
        (404, {"message": "Not Found"}, NotFound, "/issue answered 404"),
        (410, b"", NotFound, "410"),
        (401, {"message": f"Bad credentials {TOKEN}"}, Fault, "Bad credentials ***"),
        (200, b"<html>", Fault, "did not answer with JSON"),
    ],
)
def test_a_refusal_names_its_cause_and_no_credential(client, status, body, kind, words):
    with (
        serving(lambda *_: (status, {}, body)) as api,
        client(api.url) as github,
        pytest.raises(kind) as caught,
    ):
        github.get("/issue?sig=secret")
    assert words in str(caught.value)
    assert TOKEN not in str(caught.value) and "secret" not in str(caught.value)


def test_a_download_over_its_cap_leaves_no_file(client, tmp_path):
    with (
        serving(lambda *_: (200, {}, bytes(101))) as api,
        client(api.url) as github,
        pytest.raises(Fault, match="larger than 100 bytes"),
    ):
        github.download("/file", tmp_path / "file", 100)
    assert not (tmp_path / "file").exists()


def test_an_unusable_address_or_token_is_a_fault(client, tmp_path):
    address = (tmp_path / "missing").as_uri()
    with client(address) as github, pytest.raises(Fault, match="cannot reach"):
        github.get("/issue")
    with pytest.raises(Fault, match="no token has") as caught:
        client(address, f"{TOKEN}\nmore")
    assert TOKEN not in str(caught.value)
