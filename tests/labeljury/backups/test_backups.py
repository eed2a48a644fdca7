import json
import os
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connection
from django.db.models import JSONField

from annotation.errors import InputError
from annotation.models import Judgment, Project
from labeljury import settings as product_settings
from labeljury.backups import layout, make_backup, restore_backup, schema
from labeljury.backups.rows import fields_of
from labeljury.exports import ExportRequest, releases
from labeljury.projects.lifecycle import create_project
from labeljury.runtime.waiting import freeze_now
from tests.stored.history import SIZES, fill
from tests.support.servers import create_database, postgresql_url, wait_until
from tests.support.site import Site

pytestmark = pytest.mark.usefixtures("transactional_db")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "backup.zip"


@pytest.fixture
def zoo(campaign):
    zoo = campaign(speeches=2)
    zoo.open()
    zoo.judge("ana")
    return zoo


def everything():
    """Every row as the models read it, and every stored file."""
    models = apps.get_models(include_auto_created=True)
    rows = {model: list(model._base_manager.order_by("pk").values()) for model in models}
    paths = [path for name in layout.FOLDERS for path in layout.folder_of(name).rglob("*")]
    return rows | {path: path.read_bytes() for path in paths if path.is_file()}


def wipe():
    call_command("flush", interactive=False)
    for name in layout.FOLDERS:
        shutil.rmtree(layout.folder_of(name), ignore_errors=True)


def contents(path):
    """PostgreSQL spaces and orders JSON in its own way, so that is compared parsed."""
    with ZipFile(path) as archive:
        found = {name: archive.read(name) for name in archive.namelist()}
    for name, model in schema.models_after(schema.applied_migrations()).items():
        is_json = [isinstance(field, JSONField) for field in fields_of(model).values()]
        rows = map(json.loads, found[layout.table_entry(name)].splitlines())
        found[layout.table_entry(name)] = [
            [
                json.loads(cell) if parse and cell else cell
                for parse, cell in zip(is_json, row, strict=True)
            ]
            for row in rows
        ]
    return found | {layout.MANIFEST: json.loads(found[layout.MANIFEST]) | {"created_at": None}}


def test_everything_comes_back_exactly_also_by_way_of_the_other_database(
    campaign, path, tmp_path, request, settings
):
    fill(campaign(**SIZES))
    deleted = create_project(slug="gone")
    highest_id = deleted.pk
    deleted.delete()
    before = everything()
    url = (
        ""
        if settings.ON_POSTGRESQL
        else create_database(request.getfixturevalue("postgresql_port"))
    )
    other = Site(tmp_path, DATABASE_URL=url)

    make_backup(path)
    other.run("restore", path)
    other.run("backup", "again.zip")
    wipe()
    restore_backup(tmp_path / "again.zip")

    assert everything() == before
    assert contents(tmp_path / "again.zip") == contents(path)
    assert create_project(slug="new").pk == highest_id + 1
    key = tmp_path / "data" / "secret-key"
    assert key.read_text() == settings.SECRET_KEY
    assert [stat.S_IMODE(file.stat().st_mode) for file in (key, path)] == [0o600, 0o600]


def on_another_connection(action):
    def act():
        action()
        connection.close()

    with ThreadPoolExecutor() as pool:
        pool.submit(act).result(timeout=30)


def test_backup_holds_one_moment_and_holds_nobody_up(zoo, path):
    before, latecomers = everything(), ["ben"]

    def work_between_two_tables(execute, sql, *arguments):
        if latecomers and 'FROM "annotation_judgment"' in sql:
            on_another_connection(lambda: zoo.judge(latecomers.pop()))
        return execute(sql, *arguments)

    with connection.execute_wrapper(work_between_two_tables):
        make_backup(path)
    assert Judgment.objects.count() == 2
    wipe()
    restore_backup(path)

    assert everything() == before


def test_release_deleted_during_a_backup_leaves_no_row_without_its_file(zoo, path):
    doomed = [freeze_now(zoo.project, name="v1", request=ExportRequest())]
    statements = []

    def delete_once_the_snapshot_has_begun(execute, sql, *arguments):
        result = execute(sql, *arguments)
        if doomed and any(earlier.startswith("BEGIN") for earlier in statements):
            on_another_connection(lambda: releases.delete_release(release=doomed.pop()))
        statements.append(sql)
        return result

    with connection.execute_wrapper(delete_once_the_snapshot_has_begun):
        manifest = make_backup(path).manifest

    assert doomed == manifest["files"] == []
    assert manifest["tables"]["labeljury_release"]["rows"] == 0


def test_backup_of_an_earlier_schema_is_restored_as_it_was_and_then_migrated(zoo, path):
    """Django's own past stands in for ours: content types once had a column that is gone."""
    judgments, latest = list(Judgment.objects.values()), schema.applied_migrations()
    types = list(ContentType.objects.order_by("pk").values())
    call_command("migrate", "contenttypes", "0001", verbosity=0)
    try:
        assert "name" in make_backup(path).manifest["tables"]["django_content_type"]["columns"]
    finally:
        call_command("migrate", verbosity=0)
    wipe()

    restore_backup(path)

    assert schema.applied_migrations() == latest
    assert list(Judgment.objects.values()) == judgments
    assert list(ContentType.objects.order_by("pk").values()) == types


def test_ask_that_was_under_way_comes_back_stopped(zoo, path):
    model = zoo.project.asked_models.create(name="tiny", prompt_version="0123abcd")
    model.asks.create(requests=2, lease_expires_at=zoo.project.created_at)
    make_backup(path)
    wipe()
    restore_backup(path)
    assert model.asks.get().state == "stopped"


def test_neither_command_replaces_anything(zoo, path):
    make_backup(path)
    zoo.judge("ben")

    with pytest.raises(InputError, match="a backup replaces nothing"):
        make_backup(path)
    with pytest.raises(InputError, match="has data of its own"):
        restore_backup(path)
    assert Judgment.objects.count() == 2


def test_backup_that_is_told_to_stop_leaves_no_file(tmp_path):
    database = connection.settings_dict
    on_postgresql = postgresql_url(database["PORT"], database["NAME"])
    url = f"sqlite:///{database['NAME']}" if connection.vendor == "sqlite" else on_postgresql
    site, target = Site(tmp_path, DATABASE_URL=url), tmp_path / "backups"
    for folder in (target, tmp_path / "data" / "audio"):
        folder.mkdir(parents=True)
    # Nothing writes to this pipe, so the backup gets no further.
    os.mkfifo(tmp_path / "data" / "audio" / "endless.mp3")

    with site.start("backup", target / "backup.zip", log=tmp_path / "log") as process:
        wait_until(lambda: list(target.glob("*/*")), what="the unfinished file")

    assert (process.returncode, list(target.iterdir())) == (143, [])
    assert (tmp_path / "log").read_text() == ""


def altered(path, entries=(), **manifest):
    with ZipFile(path) as archive:
        found = {name: archive.read(name) for name in archive.namelist()} | dict(entries)
    found[layout.MANIFEST] = json.dumps(json.loads(found[layout.MANIFEST]) | manifest)
    copy = path.with_name("altered.zip")
    with ZipFile(copy, "w") as archive:
        for name, content in found.items():
            archive.writestr(name, content)
    return copy


def test_bad_backup_is_refused_and_leaves_the_installation_ready_for_a_good_one(zoo, path):
    make_backup(path)
    wipe()

    def refusal(file):
        with pytest.raises(InputError) as caught:
            restore_backup(file)
        assert not Project.objects.exists()
        return str(caught.value)

    broken = path.with_name("broken.zip")
    broken.write_bytes(path.read_bytes()[:-100])
    assert "is damaged" in refusal(broken)
    broken.write_bytes(altered(path).read_bytes().replace(b"Text of s2", b"Text of s3"))
    assert "Bad CRC" in refusal(broken)
    ZipFile(broken, "w").close()
    assert "not made by `labeljury backup`" in refusal(broken)
    assert "later release" in refusal(altered(path, migrations=[["annotation", "9999_future"]]))
    assert "later release" in refusal(altered(path, format=2))
    assert "lacks audio/a.mp3" in refusal(altered(path, files=["audio/a.mp3"]))
    stray = "audio/../stray"
    assert "outside the data folder" in refusal(altered(path, {stray: ""}, files=[stray]))
    assert "refused a row" in refusal(altered(path, {layout.table_entry("annotation_unit"): ""}))

    restore_backup(path)
    assert Judgment.objects.count() == 1


def test_every_folder_of_the_data_folder_is_backed_up():
    folders = {name for name in vars(product_settings) if name.endswith("_DIR")}

    assert folders - {"DATA_DIR"} == set(layout.FOLDERS.values())
