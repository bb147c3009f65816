import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
import urllib3

from plainly import Simplifier

HARD = "The fee is £{}, and it must be paid prior to the start of the year in order to obtain additional parking."


def post(server, path, body, **headers):
    headers["Content-Type"] = headers.pop("kind", "application/json")
    return urllib3.request("POST", f"{server.url}api/{path}", json=body, headers=headers, timeout=200, retries=False)


def test_eight_clients_at_once_get_what_the_library_gives(server):
    texts = [HARD.format(number) for number in range(2, 10)]
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda text: post(server, "simplify", {"text": text}).json(), texts))
    assert [answer["text"] for answer in answers] == [result.text for result in map(Simplifier().simplify, texts)]
    assert all(answer["sentences"][0]["edits"] for answer in answers)


def test_a_long_document_does_not_hold_up_a_short_request(server):
    with ThreadPoolExecutor(1) as pool:
        long = pool.submit(post, server, "simplify", {"text": " ".join(map(HARD.format, range(24)))})
        for _ in range(2):
            assert post(server, "simplify", {"text": HARD.format(2)}).status == 200
        assert not long.done()


def test_check_verify_and_their_description(server):
    found = post(server, "check", {"text": "Pay the levy.", "glossary": "levy,fee"}).json()
    assert [finding["suggestion"] for finding in found["findings"]] == ["fee"]
    (pair,) = post(server, "verify", {"original": "Pay $5 now.", "rewrite": "Pay $6 now."}).json()["pairs"]
    assert pair["changed"]
    described = urllib3.request("GET", f"{server.url}openapi.json").json()
    assert set(described["paths"]) == {"/api/simplify", "/api/check", "/api/verify"}


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        ({"text": "Secret."}, {"Host": "site.example"}, 403),
        ({"text": "Secret."}, {"Origin": "http://site.example"}, 403),
        ({"text": "Secret."}, {"Origin": "null"}, 403),
        ({"text": "Secret."}, {"kind": "text/plain"}, 415),
        ({"text": "Secret. " * 130_000}, {}, 422),
        ({"text": "Secret.", "level": "hard"}, {}, 422),
        ({"text": "Secret.", "glossary": "pyproject.toml"}, {}, 422),
        ({"txet": "Secret."}, {}, 422),
    ],
)
def test_refusals_say_why_and_no_text_is_logged(server, body, headers, status):
    response = post(server, "simplify", body, **headers)
    assert response.status == status
    assert "Secret" not in response.json()["detail"] + server.log.read_text()


def test_a_huge_request_is_refused_before_it_is_read(server):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(b"POST /api/check HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999999999\r\n\r\n")
        assert connection.recv(20).startswith(b"HTTP/1.1 413")


def test_a_port_that_is_taken(server, plainly_cli):
    assert "choose another with --port" in plainly_cli("serve", "--port", server.port, status=2).err
