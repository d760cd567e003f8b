import pytest


@pytest.fixture
def configured(model, monkeypatch, tmp_path):
    """The model server, as this process's provider. Tools write their effects into `tmp_path`."""
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", model.api_key or "any")
    monkeypatch.setenv("MOOT_RETRY_BACKOFF", "0.01")
    monkeypatch.chdir(tmp_path)
    return model
