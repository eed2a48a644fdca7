import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.db.revisions import revisions_of
from annotation.errors import ConflictError
from annotation.loading import uploads
from annotation.models import Subject, Upload
from labeljury.runtime.background import run_job, sweep
from tests.support.api import Api
from tests.support.pages import press

SPEECHES = b"id,topic,text\n007,Zoos,Close them.\n"
DOS_SPEECHES = "speech_id,topic,text\n1,Zoos,Müller\n".encode("cp850")


@pytest.fixture
def admin(zoo):
    return Api.of(zoo.member("boss", "admin"))


def send(api, content, *, kind="speeches", name="speeches.csv", status=201, **options):
    body = {"kind": kind, "file": SimpleUploadedFile(name, content), **options}
    return api.send("post", "uploads/", body, format="multipart", status=status)


def load(api, upload, **options):
    assert api.post(f"uploads/{upload['id']}/load/", **options)["state"] == "loading"
    for job in sweep():
        run_job(job)
    return api.get(f"uploads/{upload['id']}/")


def test_refused_upload_is_loaded_after_its_columns_are_mapped(zoo, admin, settings):
    upload = send(admin, SPEECHES)
    assert (upload["rows"], upload["first_rows"]) == (1, [["007", "Zoos", "Close them."]])
    refused = load(admin, upload)
    assert (refused["state"], zoo.project.speeches.count()) == ("refused", 0)
    assert "has no column speech_id" in refused["faults"][0]

    assert load(admin, upload, columns={"speech_id": "id"})["state"] == "loaded"
    assert zoo.project.speeches.get().key == "007"
    assert list(settings.UPLOAD_DIR.iterdir()) == []
    admin.post(f"uploads/{upload['id']}/load/", status=409)


def test_unreadable_file_is_refused_and_not_kept(zoo, admin, settings):
    assert "s.xlsx" in send(admin, b"PK\x03\x04 broken", name="s.xlsx", status=400)["detail"]
    assert list(settings.UPLOAD_DIR.iterdir()) == []


def test_garbled_preview_is_read_again_and_loaded_in_the_chosen_encoding(zoo, admin):
    upload = send(admin, DOS_SPEECHES)
    assert upload["first_rows"] != [["1", "Zoos", "Müller"]]
    assert "is not UTF-8, and was read as" in upload["warnings"][0]
    preview = f"uploads/{upload['id']}/preview/"

    assert "line 2 is not valid utf-8" in admin.post(preview, encoding="utf8", status=400)["detail"]
    assert admin.get(f"uploads/{upload['id']}/") == upload
    again = admin.post(preview, encoding="IBM850")
    assert again["first_rows"] == [["1", "Zoos", "Müller"]]
    assert (again["encoding"], again["warnings"]) == ("cp850", [])

    assert load(admin, upload)["state"] == "loaded"
    assert zoo.project.speeches.get().text == "Müller"
    admin.post(preview, encoding="cp1252", status=409)


def test_file_is_sent_with_its_encoding(zoo, admin, settings):
    refusal = send(admin, DOS_SPEECHES, encoding="base64", status=400)
    assert "'base64' is not a text encoding" in refusal["detail"]
    assert list(settings.UPLOAD_DIR.iterdir()) == []

    assert load(admin, send(admin, DOS_SPEECHES, encoding="cp850"))["state"] == "loaded"
    assert zoo.project.speeches.get().text == "Müller"


def test_preview_does_not_undo_a_load_that_began_meanwhile(zoo, admin):
    upload = send(admin, DOS_SPEECHES, encoding="cp850")
    stale = zoo.project.uploads.get()
    admin.post(f"uploads/{upload['id']}/load/")

    with pytest.raises(ConflictError):
        uploads.preview_again(upload=stale, encoding="mac-roman")
    assert list(zoo.project.uploads.values_list("state", "encoding")) == [("loading", "cp850")]


def test_file_name_cannot_leave_the_upload_folder(admin, settings):
    send(admin, SPEECHES, name="../../escape.csv")
    [stored] = settings.UPLOAD_DIR.parent.rglob("escape.csv")
    assert stored.is_relative_to(settings.UPLOAD_DIR)


def test_upload_that_nobody_loads_is_deleted_after_a_week(zoo, admin, settings, clock):
    send(admin, SPEECHES)
    for days, kept in ((6, 1), (2, 0)):
        clock(days=days)
        sweep()
        assert zoo.project.uploads.count() == len(list(settings.UPLOAD_DIR.iterdir())) == kept


def test_researcher_uploads_a_models_answers_and_nothing_else(campaign):
    zoo = campaign()
    researcher = Api.of(zoo.member("ria", "researcher"))
    assert "Only an admin" in send(researcher, SPEECHES, status=400)["detail"]
    answers = b"speech_id,claim_id,model,label\ns1,c1,some-model,explicit\n"
    assert load(researcher, send(researcher, answers, kind="reference"))["state"] == "loaded"
    assert zoo.project.references.get().answers.count() == 1


def test_removing_a_models_answers_outdates_the_scores(campaign, client):
    zoo = campaign()
    boss = zoo.member("boss", "admin")
    answers = b"speech_id,claim_id,model,label\ns1,c1,<old>,explicit\ns1,c1,new,explicit\n"
    load(Api.of(boss), send(Api.of(boss), answers, kind="reference"))
    client.force_login(boss.account)
    assert "<dt>&lt;old&gt;</dt>" in client.get("/projects/zoo/uploads/").text
    zoo.project.refresh_from_db()
    revision, old = (
        revisions_of(zoo.project)[Subject.REFERENCES],
        zoo.project.references.get(name="<old>"),
    )

    client.post("/projects/zoo/references/remove/", {"reference": old.pk})

    zoo.project.refresh_from_db()
    assert [(one.name, one.answers.count()) for one in zoo.project.references.all()] == [("new", 1)]
    assert revisions_of(zoo.project)[Subject.REFERENCES] > revision


def test_upload_does_not_load_in_an_encoding_that_another_tab_chose(campaign, client):
    boss = campaign().member("boss", "admin")
    client.force_login(boss.account)
    upload = send(Api.of(boss), "speech_id,topic,text\nru,Налоги,Снизить их\n".encode("cp1251"))
    url = f"/projects/zoo/uploads/{upload['id']}/"
    first_tab = client.get(url)
    press(client, url, "Preview again", encoding="cp1252")
    refused = press(client, first_tab, "Load")
    assert ("changed in another tab" in refused.text, Upload.objects.get().state) == (True, "new")
    press(client, refused, "Load")
    assert Upload.objects.get().state == "loading"


def test_faults_and_warnings_of_an_upload_name_no_flag(admin):
    guessed = send(admin, "id,topic,text\n1,Зоопарки,Клетки очень малы\n".encode("cp1251"))
    unheard = send(admin, b"speech_id,topic,text,audio\n1,Zoos,Close them.,1.mp3\n")
    said = [
        *guessed["warnings"],
        *load(admin, guessed)["faults"],
        *load(admin, unheard)["faults"],
        send(admin, DOS_SPEECHES, encoding="utf-8", status=400)["detail"],
    ]
    assert len(said) == 4
    assert [message for message in said if "--" in message] == []


RESPONSES = b'{"meta": {"id": "d0"}, "model": "m", "said": ["One.", "Two."], "context": "Ours"}\n'


def test_api_builds_keeps_and_leaves_out_columns(zoo, admin):
    upload = send(admin, RESPONSES * 2, name="responses.jsonl")
    assert upload["inner_columns"] == ["meta.id"]
    admin.post(f"uploads/{upload['id']}/load/", keep=["modle"], status=400)
    columns = {"speech_id": "meta.id+model", "text": "said", "context": ""}
    assert load(admin, upload, columns=columns, keep=["model"])["state"] == "loaded"
    stored = zoo.project.speeches.values_list("key", "text", "context", "kept").get()
    assert stored == ("d0+m", "One. Two.", "", {"model": "m"})


def test_page_builds_and_keeps_columns_and_confirms_a_list(zoo, admin, client):
    def loaded_by_page(upload, **typed):
        press(client, f"/projects/zoo/uploads/{upload['id']}/", "Load", **typed)
        for job in sweep():
            run_job(job)
        return Upload.objects.get(pk=upload["id"]).state

    client.force_login(zoo.member("boss").account)
    speeches = send(admin, RESPONSES * 2, name="responses.jsonl")
    chosen = {"speech_id_parts": "model+meta.id", "text": "said", "keep": ["meta.id"]}
    assert loaded_by_page(speeches, **chosen) == "loaded"
    claims = send(admin, b"article,claim\n5,Dignity\n", kind="claims", name="rights.csv")
    assert loaded_by_page(claims) == "refused"
    assert loaded_by_page(claims, without_ids="on") == "loaded"
    stored = zoo.project.speeches.values_list("key", "context", "kept", "pairs__claim").get()
    assert stored == ("m+d0", "Ours", {"meta.id": "d0"}, "Dignity")
