from django.urls import path

from annotation.api.base import PROJECT, new_router
from quality.api import (
    annotators,
    bonuses,
    channel,
    earnings,
    inbox,
    pay,
    payouts,
    reports,
    separations,
)

router = new_router()
router.register(f"{PROJECT}/annotators", annotators.Annotators, "api-annotators")
router.register(f"{PROJECT}/annotators/<slug:pseudonym>", annotators.Annotator, "api-annotator")
router.register(f"{PROJECT}/separations", separations.Separations, "api-separations")
router.register(f"{PROJECT}/channel", channel.Channel, "api-channel")
router.register(f"{PROJECT}/channel/history", channel.ChannelHistory, "api-channel-history")
router.register(f"{PROJECT}/reports", reports.GroupReports, "api-reports")
router.register(f"{PROJECT}/missed-tests", reports.MissedTests, "api-missed-tests")
router.register(f"{PROJECT}/inbox", inbox.Inbox, "api-inbox")
router.register(f"{PROJECT}/earnings/units", earnings.OwnUnits, "api-own-units")
router.register(f"{PROJECT}/earnings/ledger", earnings.OwnEntries, "api-own-ledger")
router.register(f"{PROJECT}/pay/balances", pay.Balances, "api-balances")
router.register(f"{PROJECT}/pay/units", pay.Units, "api-unit-pay")
router.register(f"{PROJECT}/pay/ledger", pay.Ledger, "api-ledger")
router.register(f"{PROJECT}/bonus-rounds", bonuses.BonusRounds, "api-bonus-rounds")
router.register(f"{PROJECT}/payouts", payouts.Payouts, "api-payouts")

urlpatterns = [
    path(f"{PROJECT}/earnings/", earnings.earnings, name="api-earnings"),
    path(f"{PROJECT}/pay/", pay.summary, name="api-pay"),
    *router.urls,
]
