"""Takes annotators through every page of theirs, and keeps all that they are sent."""

import re
from decimal import Decimal
from urllib.parse import urlencode

from bs4 import BeautifulSoup
from django.core import mail
from django.test import Client
from django.urls import reverse

from annotation.corrections.withdrawing import withdraw
from annotation.log import COMMAND_LINE
from annotation.models import Job, KnownAnswer, Member
from annotation.people import invitations
from annotation.people.members import change_member, member_token, password_link
from annotation.serving import feedback
from annotation.serving.served_unit import served_unit_of
from annotation.stock_sentences import OTHER_SIDE, experts_agreed
from annotation.task.default_texts import default_consent
from annotation.texts import CONSENT
from labeljury.mail.sending import send_mail
from labeljury.models import Told
from labeljury.projects.archiving import set_archived
from quality.channel.appeals import answer
from quality.pay import ledger, payouts

NAME, PASSWORD, WORDS = "ليلى", "نهر-طويل-جدا-1", "كلمات قليلة"
BOTH = {"password1": PASSWORD, "password2": PASSWORD}
NEW = {"new_password1": f"{PASSWORD}2", "new_password2": f"{PASSWORD}2"}


class Reader(Client):
    """Its browser asks for French, which must never count."""

    def __init__(self, replies, **options):
        super().__init__(headers={"Accept-Language": "fr"}, **options)
        self.replies = replies

    def request(self, **request):
        self.replies.append(reply := super().request(**request))
        return reply

    def open(self, path):
        return self.get(path, follow=True)

    def send(self, path, **fields):
        return self.post(path, fields, follow=True)

    def call(self, path, method="post", **body):
        return getattr(self, method)(f"/api/v1/{path}/", body, content_type="application/json")


class Tour:
    def __init__(self, zoo):
        self.zoo, self.project, self.replies = zoo, zoo.project, []
        self.home, self.api = self.project.get_absolute_url(), f"projects/{self.project.slug}"
        self.ana = Reader(self.replies)
        CONSENT.publish(project=self.project, markdown=default_consent(self.project.task))
        KnownAnswer.objects.filter(answer="supported").update(reason=experts_agreed(2))
        KnownAnswer.objects.filter(answer="unknown").update(reason=OTHER_SIDE)
        zoo.open(quiz=True, price=Decimal("1234.5"))

    @property
    def member(self):
        return Member.objects.select_related("project").get(name=NAME)

    def take(self):
        for leg in (
            *(self.join, self.give_an_address, self.pass_the_quiz, self.work, self.use_the_api),
            *(self.skip, self.read_mail, self.see_pay, self.mind_the_account, self.go_astray),
            *(self.come_from_prolific, self.leave),
        ):
            leg()
        return self.replies

    def join(self):
        ana, (_, link) = self.ana, invitations.invite(project=self.project, actor=COMMAND_LINE)
        ana.open(f"/sign-in/?next={link}")
        ana.send("/sign-in/", username=NAME, password="؟")
        ana.open(f"{self.home}join/")
        ana.send(link)
        ana.send(link, username="؟ ؟", password1="1", password2="2")
        ana.send(link, username="123", password1="123", password2="123")
        ana.send(link, username=NAME, **BOTH)
        Reader(self.replies).send(link, username=NAME, **BOTH)
        ana.open(link)
        ana.open(invitations.invite(project=self.project, role="expert", actor=COMMAND_LINE)[1])
        ana.call(f"{self.api}/next")
        ana.call(f"{self.api}/consent/accept", version=7)
        for version in (7, 1):
            ana.send(f"{self.home}work/consent/", version=version)

    def give_an_address(self):
        for address in ("؟", "1@example.org"):
            self.ana.send("/account/mail/", address=address, replies="on", new_work="on")
        for _ in range(3):
            self.ana.send("/account/mail/again/")
        [link] = re.findall(r"http\S+/confirm/\S+", self._mail())
        Reader(self.replies).open(link)
        Reader(self.replies).send(link)
        self._mail()

    def pass_the_quiz(self):
        self.ana.send(f"{self.home}work/")
        self.ana.open(f"{self.home}work/")
        page = self._submit(self._held(), then="stop")
        assert page.resolver_match.url_name == "corrections"

    def work(self):
        ana = self.ana
        ana.send(f"{self.home}work/")
        unit = self._held()
        path = unit.get_absolute_url()
        ana.send(path)
        self._submit(unit, then="stop")
        ana.open(path)
        self._submit(unit, wrong="unknown")
        ana.open(f"{self.home}work/amend/")
        ana.send(f"{path}amend/")
        self._submit(unit, f"{path}amend/", wrong="unknown")
        ana.open(f"{path}amend/")
        ana.send(f"{path}skip/")
        withdraw(target=self._held().unit.speech)
        ana.open(f"{self.home}work/")

    def use_the_api(self):
        ana = self.ana
        unit = ana.call(f"{self.api}/next").json()["assignment"]
        path, keys = f"assignments/{unit['id']}", [claim["key"] for claim in unit["claims"]]
        answers = dict.fromkeys(keys, "supported")
        ana.call(f"{path}/draft", "put", answers={}, revision=1)
        ana.call(f"{path}/guidelines", "get")
        ana.call(f"{path}/skip", "get")
        ana.call(f"{path}/amend", "get")
        ana.call(f"{path}/report", problem=WORDS)
        for body in (
            {"answers": {"1": "supported"}},
            {"answers": answers, "evidence": {"1": [0]}},
            {"answers": answers, "evidence": {keys[0]: [99]}},
            {"answers": answers},
            {"answers": dict.fromkeys(keys, "unknown")},
        ):
            ana.call(f"{path}/submit", **body)
        ana.call(f"{self.api}/feedback", text=WORDS, appeal=True)

    def skip(self):
        self.ana.send(f"{self.home}work/")
        for _ in range(4):
            self.ana.send(f"{self._held().get_absolute_url()}skip/", problem=WORDS)
        self.ana.call(f"assignments/{self._held().public_id}/skip")
        answer(message=self.member.feedback.latest("pk"), return_skip=True, actor=COMMAND_LINE)
        feedback.announce(project=self.project, text=WORDS, actor=COMMAND_LINE)
        self.ana.open(f"{self.home}work/")

    def read_mail(self):
        Told.objects.update(mailed_at=None)
        [link] = re.findall(r"http\S+/stop/\S+", self._mail())
        for text in ("", "؟" * 5001, WORDS):
            self.ana.send(f"{self.home}messages/", text=text)
        self.ana.call(f"{self.api}/feedback", "get")
        self.ana.call(f"{self.api}/announcements", "get")
        stranger = Reader(self.replies)
        stranger.open(link)
        stranger.send(link)
        stranger.open(link)

    def see_pay(self):
        ledger.correct(member=self.member, amount=Decimal(-1), reason=WORDS, actor=COMMAND_LINE)
        payouts.make_payout(project=self.project, format="csv", actor=COMMAND_LINE)
        path = f"{self.home}earnings/"
        seen = BeautifulSoup(self.ana.open(path).text, "html.parser").find(attrs={"name": "seen"})
        for address in ("؟", "-1@example.org", "1@example.org", "2@example.org"):
            self.ana.send(path, address=address, seen=seen["value"])
        self.ana.call(f"{self.api}/earnings", "get")
        for name in ("api-own-units-list", "api-own-ledger-list"):
            self.ana.get(reverse(name, args=[self.project.slug]))

    def mind_the_account(self):
        ana = self.ana
        member_token(member=self.member)
        ana.send("/account/tokens/", name=WORDS)
        ana.send(f"/account/tokens/{self.member.account.tokens.latest('pk').pk}/revoke/")
        ana.send("/account/", old_password="؟", new_password1="1", new_password2="1")
        ana.send("/account/", old_password=PASSWORD, **NEW)
        link = password_link(member=self.member)
        ana.cookies.clear()
        ana.open(link)
        ana.send(link, **NEW)
        ana.open(link)

    def go_astray(self):
        self.ana.open("/1/")
        self.ana.send(f"{self.home}settings/")
        careful = Reader(self.replies, enforce_csrf_checks=True)
        careful.open(invitations.invite(project=self.project, actor=COMMAND_LINE)[1])
        careful.open(f"{self.home}work/")
        careful.send("/sign-in/")
        for _ in range(11):
            page = careful.send(
                "/sign-in/", username="1", csrfmiddlewaretoken=careful.cookies["csrftoken"].value
            )
        assert page.status_code == 429

    def come_from_prolific(self):
        study = self.project.studies.create(
            name="1", units=2, reward=1, completed_code="DONE", allows_unverified=True
        )
        link, guest = reverse("study-link", args=[study.key]), Reader(self.replies)
        guest.open(link)
        link += f"?{urlencode({'PROLIFIC_PID': 1, 'STUDY_ID': 2, 'SESSION_ID': 3})}"
        guest.open(link)
        guest.send(link, version=1)
        guest.open(f"{self.home}earnings/")
        guest.open("/account/mail/")
        guest.get(f"{self.home}work/exit/")
        for status in ("approved", "timed_out"):
            study.sessions.update(outcome="screened_out", status=status)
            guest.open(f"{self.home}work/")
        guest.open(f"{self.home}earnings/")

    def leave(self):
        self.ana.open("/projects/")
        set_archived(project=self.project, archived=True)
        for path in ("/projects/", f"{self.home}earnings/"):
            self.ana.open(path)
        change_member(member=self.member, is_active=False)
        for path in ("/", f"{self.home}earnings/"):
            self.ana.open(path)
        self.ana.send("/sign-out/")

    def _held(self):
        return self.member.assignments.get(state="held")

    def _submit(self, assignment, path=None, *, wrong="supported", **fields):
        answers = {
            f"claim-{line.key}": "contradicted" if line.text.startswith("خطأ") else wrong
            for line in served_unit_of(assignment).lines
        }
        return self.ana.send(path or assignment.get_absolute_url(), **answers, **fields)

    def _mail(self):
        before = len(mail.outbox)
        send_mail(Job(project=self.project), None)
        [message] = mail.outbox[before:]
        return message.body
