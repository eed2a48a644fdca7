from django.test import Client

from aggregation.adjudication import rulings
from annotation.models import Pair
from labeljury.refresh.running import refresh


class Bench:
    """A campaign with experts. Each of `ballots` is a claim's votes, as a letter for each."""

    def __init__(self, zoo, *ballots):
        self.zoo, self.project = zoo, zoo.project
        zoo.load(
            votes=[
                ("s1", f"c{claim}", f"voter{voter}", self.project.task.key_of_letter[letter])
                for claim, letters in enumerate(ballots, start=1)
                for voter, letter in enumerate(letters)
            ]
        )
        refresh(self.project)
        self.eve, self.eli = (zoo.member(name, "expert").account for name in ("eve", "eli"))
        self.admin = zoo.member("adam", "admin").account

    def pair(self, claim_id):
        return Pair.objects.get(speech__project=self.project, speech__key="s1", claim_key=claim_id)

    def rule(self, claim_id, label, author=None, **options):
        pair = self.pair(claim_id)
        return rulings.rule(pair=pair, label=label, author=author or self.eve, **options)

    def label(self, claim_id):
        """After a refresh, with its source."""
        refresh(self.project)
        label = self.pair(claim_id).label
        return label.label, label.source

    def client(self, account):
        client = Client()
        client.force_login(account)
        return client
