import pytest

from tests.evals.langsmith_server import LangSmith


@pytest.fixture
def langsmith():
    with LangSmith() as service:
        yield service
