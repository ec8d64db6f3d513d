import pytest

from tests.export.studies import study_with
from tests.planted import planted


@pytest.fixture
def study():
    """Three planted topics and a blank row, with a date and a group."""
    texts, topics = planted((20, 20, 20))
    years = [str(2019 + row // 20) for row in range(60)]
    return study_with({"text": [*texts, ""], "session": [*topics, "bread"], "year": [*years, ""]})
