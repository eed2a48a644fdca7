import pytest

from annotation.task.translating import shipped_in

TEXT = "يفيض النهر كل ربيع. بنى الناس بيوتهم على أعمدة."


@pytest.fixture
def river(campaign):
    """Makes a fact-check `Campaign` in a language. Whichever that is, its own words are Arabic."""

    def river(language, *, slug="2030", texts=1, **settings):
        task = shipped_in("fact-check", language)
        zoo = campaign(slug=slug, speeches=0, task=task, title="النهر", **settings)
        keys = [str(number) for number in range(texts)]
        zoo.load(
            speeches=[(key, "", "", f"{TEXT} {key}") for key in keys],
            claims=[(key, str(n), f"عبارة {n}.") for key in keys for n in range(3)],
            tests=[
                (key, f"{word} {n}.", answer)
                for key in keys
                for n in range(3)
                for word, answer in (("صواب", "supported"), ("خطأ", "unknown"))
            ],
        )
        return zoo

    return river
