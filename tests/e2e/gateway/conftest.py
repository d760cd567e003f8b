import pytest


@pytest.fixture
def chat(stack):
    return stack.chat("workshop")
