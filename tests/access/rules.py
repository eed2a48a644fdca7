"""Who may use each route. A route without an entry fails the test beside this file."""

ADMINS = {"admin", "site admin"}
READERS = ADMINS | {"researcher"}
RULERS = ADMINS | {"expert"}
MEMBERS = {"annotator", "other annotator", "expert", "researcher", "admin"}
PAYEES = MEMBERS | {"removed admin"}
VISITORS = MEMBERS | ADMINS
ANY_ADMIN = ADMINS | {"other project's admin"}
SIGNED_IN = VISITORS | ANY_ADMIN | {"removed admin"}
ANYONE = SIGNED_IN | {"anonymous"}
OWNER = {"annotator"}  # Of the assignment, the token or whatever else is personal.
NOBODY = set()

# Who may GET, who may use the other methods, and the routes to which that applies.
TABLE = [
    (ANYONE, ANYONE, "health api-schema api-docs sign-in sign-out enter join"),
    (NOBODY, NOBODY, "sign-up"),  # Until the project turns it on.
    (SIGNED_IN, SIGNED_IN, "home projects account tokens api-tokens-list"),
    (SIGNED_IN, ANY_ADMIN, "api-projects-list"),
    (ANY_ADMIN, ANY_ADMIN, "new-project"),
    (OWNER, OWNER, "revoke-token api-tokens-detail"),
    (OWNER, OWNER, "assignment skip corrections amend"),
    (OWNER, OWNER, "api-submit api-amend api-draft api-skip api-report api-guidelines"),
    (MEMBERS, MEMBERS, "work amend-last accept-consent api-next api-accept-consent"),
    (VISITORS, VISITORS, "project audio api-recording api-projects-detail"),
    (VISITORS, ADMINS, "api-guidelines-list api-consent-list api-task"),
    (READERS, ADMINS, "speeches speech hard-cases annotators annotator report"),
    (
        READERS,
        ADMINS,
        "api-projects-overview api-projects-settings api-speeches-list api-pairs-list",
    ),
    (READERS, ADMINS, "api-annotators-list api-annotator-detail api-annotator-judgments"),
    (READERS, ADMINS, "api-annotator-reasons api-reports-list api-missed-tests-list"),
    (READERS, ADMINS, "api-references-list api-references-detail remove-reference"),
    # A researcher may load a model's answers, but this upload holds tests.
    (READERS, READERS, "uploads api-uploads-list"),
    (
        ADMINS,
        ADMINS,
        "upload api-uploads-detail api-uploads-load api-uploads-preview",
    ),
    (ADMINS, ADMINS, "replace-texts"),
    (ADMINS, ADMINS, "task task-file guidelines consent settings log api-log-list"),
    (ADMINS, ADMINS, "batches new-batch batch batch-state make-tests unit"),
    (ADMINS, ADMINS, "api-batches-list api-batches-plan api-batches-detail api-batches-make-tests"),
    (ADMINS, ADMINS, "review-state withdraw-speech restore-speech delete-speech"),
    (ADMINS, ADMINS, "correct-speech reconsider"),
    (READERS, ADMINS, "api-speeches-withdraw api-speeches-restore api-speeches-delete"),
    (READERS, ADMINS, "api-text-corrections-list api-text-corrections-reconsider"),
    (ADMINS, ADMINS, "status api-status"),
    (ADMINS, ADMINS, "copy-project project-archive archive-project restore-project delete-project"),
    (ADMINS, ADMINS, "api-copy-project api-archive-project api-delete-project"),
    (ADMINS, ADMINS, "dismiss-need api-needs api-needs-dismiss"),
    (SIGNED_IN, SIGNED_IN, "mail mail-link-again api-mail"),
    (ANYONE, ANYONE, "confirm-mail stop-mail"),
    (ADMINS, ADMINS, "tests test retire-test"),
    (ADMINS, ADMINS, "api-tests-list api-tests-detail api-tests-correct api-tests-retire"),
    (ADMINS, ADMINS, "members member invitations revoke-invitation"),
    (ADMINS, ADMINS, "api-members-list api-members-detail erase-member api-members-erase"),
    (ADMINS, ADMINS, "api-members-password-link api-members-token api-members-work"),
    (ADMINS, ADMINS, "api-invitations-list api-invitations-detail api-invitations-revoke"),
    (ADMINS, ADMINS, "set-level set-probation api-annotator-level api-annotator-probation"),
    (ADMINS, ADMINS, "resume-member return-skips api-members-resume api-members-return-skips"),
    (ADMINS, ADMINS, "lift-separation api-separations-list api-separations-lift"),
    (ADMINS, ADMINS, "channel copy-channel channel-step api-channel-history-list"),
    (ADMINS, ADMINS, "api-channel-list api-channel-candidates api-channel-copy"),
    (READERS, ADMINS, "schemes api-schemes-comparison api-schemes-differences"),
    (READERS, ADMINS, "models api-models-comparison api-models-differences"),
    (ADMINS, ADMINS, "refer-pairs recall-pair api-models-refer api-models-recall"),
    (ADMINS, ADMINS, "api-batches-savings"),
    (ADMINS, ADMINS, "ask start-ask ask-progress stop-ask"),
    (ADMINS, ADMINS, "api-asks-list api-asks-plan api-asks-detail api-asks-stop"),
    (READERS, READERS, "releases release api-releases-list"),
    (READERS, ADMINS, "delete-release api-releases-detail api-releases-download"),
    (RULERS, RULERS, "adjudication next-case rulings case skip-case withdraw-ruling"),
    (RULERS, RULERS, "api-adjudication-list api-adjudication-next api-adjudication-skip"),
    (RULERS, RULERS, "api-adjudication-backlog"),
    (RULERS, RULERS, "api-rulings-list api-rulings-detail spot-checks next-sampled sampled-pair"),
    (RULERS, RULERS, "api-sampled-pairs-next api-sampled-pairs-answer"),
    (READERS, ADMINS, "draw-spot-check end-spot-check api-spot-checks-list api-spot-checks-end"),
    (ANYONE, ANYONE, "study-link"),
    (MEMBERS, MEMBERS, "study-end study-exit own-messages api-feedback-list"),
    (PAYEES, PAYEES, "earnings api-earnings api-own-units-list api-own-ledger-list"),
    (VISITORS, ADMINS, "api-announcements-list"),
    (ADMINS, ADMINS, "announcements withdraw-announcement api-announcements-detail"),
    (ADMINS, ADMINS, "inbox resolved-feedback answer-feedback api-inbox-list api-inbox-answer"),
    (ADMINS, ADMINS, "pay member-pay decide-pay correct-pay api-pay api-balances-list"),
    (ADMINS, ADMINS, "api-ledger-list api-unit-pay-list api-unit-pay-withhold api-unit-pay-grant"),
    (ADMINS, ADMINS, "bonus-rounds bonus-round discard-bonuses"),
    (ADMINS, ADMINS, "api-bonus-rounds-list api-bonus-rounds-detail"),
    (ADMINS, ADMINS, "api-bonus-rounds-adjust api-bonus-rounds-approve"),
    (ADMINS, ADMINS, "payouts make-payout payout payout-file cancel-payout"),
    (ADMINS, ADMINS, "api-payouts-lines api-payouts-cancel"),
    (ADMINS, ADMINS, "api-payouts-list api-payouts-detail api-payouts-due api-payouts-file"),
    (ADMINS, ADMINS, "studies new-study study prolific-token"),
    (ADMINS, ADMINS, "api-studies-list api-studies-detail api-studies-sessions api-studies-token"),
    (ADMINS, ADMINS, "check-study walk-through prolific-group api-studies-check api-studies-group"),
]
RULES = {name: (reads, writes) for reads, writes, names in TABLE for name in names.split()}
