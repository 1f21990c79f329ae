import shutil

import pytest
from addon_support import make_certificate, serving


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("no openssl on PATH, so no https server is started")
    return make_certificate(tmp_path_factory.mktemp("tls") / "certificate.pem")


@pytest.fixture
def site(certificate, monkeypatch):
    """An https server that this process, and those that it starts, trust."""
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    monkeypatch.setenv("no_proxy", "*")
    with serving(certificate) as started:
        yield started
