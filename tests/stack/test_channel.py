"""A simulated crowd grows a channel while real Celery workers do every refresh."""

import json

from tests.stack.projects import site_on_postgresql
from tests.support.servers import private_redis

SIMULATE = ("simulate", "zoo", "--live", "--annotators", 20, "--bad", 0.3)


def test_channel_grows_round_after_round_and_agrees_more_than_the_crowd(tmp_path, postgresql_port):
    def in_channel():
        return {
            name for (name,) in site.query("SELECT name FROM annotation_member WHERE is_promoted")
        }

    with private_redis() as redis_url:
        site = site_on_postgresql(tmp_path, postgresql_port, REDIS_URL=redis_url)
        rule = ("auto_promote=true", "promote_min_units=4", "promote_min_kappa=0.55")
        site.run("project", "create", "zoo", *rule)
        with site.start("worker", log=tmp_path / "worker.log"):
            site.run(*SIMULATE, "--speeches", 14, "--claims", 18, "--most", 80)
            first_round = in_channel()
            site.run("batch", "open", "zoo", "trusted", "--audience", "channel", "--judgments", 6)
            site.run("batch", "set", "zoo", "simulated", "--judgments", 8)
            site.run(*SIMULATE)

    members = in_channel()
    assert set() < first_round < members
    assert all("honest" in name for name in members)
    reports = site.query("SELECT audience, CAST(figures AS TEXT) FROM quality_groupreport")
    kappa = {audience: json.loads(figures)["kappa"]["value"] for audience, figures in reports}
    assert kappa["channel"] > kappa["crowd"] + 0.1
