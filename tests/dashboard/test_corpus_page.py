import io
from dataclasses import replace

import pandas as pd
import pytest

from cedl_core.app_folder import APP_FOLDER
from cedl_core.corpus import read_uploads
from cedl_core.dashboard.runtime.sessions import SESSIONS
from cedl_core.study import DUPLICATE, Rename, Study, StudyStore, is_passages, study_bytes
from tests.dashboard_driver import button, new_tab, open_page, session_of, setting, settle
from tests.planted import planted

TEXTS, TOPICS = planted()
TABLE = pd.DataFrame({"text": TEXTS, "topic": TOPICS, "remark": planted(seed=1)[0]})
CSV = TABLE.to_csv(index=False).encode()


@pytest.fixture(autouse=True)
def _land_on_a_light_page(monkeypatch):
    for module in ("loading", "studies"):
        name = f"cedl_core.dashboard.corpus.{module}.EXPLORE_PAGE"
        monkeypatch.setattr(name, APP_FOLDER / "pages" / "corpus.py")


def uploaded(data=CSV, name="mine.csv", tab=None):
    tab = tab or new_tab(words_only="true").run()
    tab.main.file_uploader[0].upload(name, data)
    return settle(tab)


def labelled(widgets, label):
    return next(each for each in widgets if each.label.startswith(label))


def counts(tab):
    return {metric.label: metric.value for metric in tab.metric}


def captions(tab):
    return " ".join(each.value for each in tab.caption).replace("\\", "")


def test_an_upload_is_clustered_previewed_and_saved():
    tab = uploaded(CSV + b",bread,\n")
    assert counts(tab) == {
        "Rows": "76", "With text": "75", "Duplicates": "0", "Columns": "3", "Language": "English",
    }  # fmt: skip
    assert labelled(tab.selectbox, "True topic").value == "topic"
    assert "Not clustered: the text in “remark”" in captions(tab)
    assert [(info.name, info.runs) for info in StudyStore().list()] == [("mine.csv", 1)]


def test_pasted_lines_are_documents():
    tab = new_tab(words_only="true").run()
    tab.text_area(key="pasted").set_value("\n\n".join(TEXTS))
    button(tab, "Cluster these lines").click()
    assert session_of(settle(tab)).study.corpus.texts == TEXTS


def test_a_bad_file_is_named_and_the_corpus_stays():
    tab = uploaded()
    study = session_of(tab).study
    bad = {"empty.csv": b"", "noise.csv": bytes(range(256)) * 9, "sums.csv": b"a,b\n1,2\n3,4\n",
           "broken.cedl": b"not a study"}  # fmt: skip
    for name, data in bad.items():
        assert name in uploaded(data, name, tab).error[0].value.replace("\\", "")
        assert session_of(tab).study is study
    assert not button(tab, "Dismiss").click().run().error


def test_another_text_column_replaces_a_draft_but_never_an_edited_study():
    tab = uploaded()
    labelled(tab.multiselect, "Text").set_value(["remark"])
    assert session_of(settle(tab)).study.corpus.texts == list(TABLE["remark"])
    assert len(StudyStore().list()) == 1
    session_of(tab).study.apply(Rename(0, "Mine"))
    labelled(tab.multiselect, "Text").set_value(["text"])
    assert session_of(settle(tab)).study.corpus.texts == TEXTS
    assert sorted(info.edits for info in StudyStore().list()) == [0, 1]


def test_the_other_columns_change_without_a_run(gate):
    tab = uploaded()
    labelled(tab.selectbox, "True topic").set_value("")
    labelled(tab.selectbox, "Id").set_value("remark")
    corpus = session_of(settle(tab)).study.corpus
    assert (corpus.truth_column, corpus.id_column, len(gate.runs)) == (None, "remark", 1)


def test_duplicates_are_flagged_and_left_out_only_on_request():
    tab = uploaded(pd.concat([TABLE, TABLE[:3]]).to_csv(index=False).encode())
    assert (counts(tab)["Rows"], counts(tab)["Duplicates"]) == ("78", "3")
    assert list(tab.dataframe[0].value["repeats row"])[-4:] == ["", "1", "2", "3"]
    study = session_of(tab).study
    study.apply(Rename(0, "Mine"))
    tab.button(key="leave-out").click().run()
    SESSIONS.close((None, study.id))
    tab = settle(new_tab(study=study.id))
    assert session_of(tab).study.clustering.rows_marked(DUPLICATE).tolist() == [75, 76, 77]
    tab.button(key="bring-back").click().run()
    clustering = session_of(tab).study.clustering
    assert (clustering.reasons, clustering.labels[0], counts(tab)["Rows"]) == ({}, "Mine", "78")


def test_sheet_and_header_row_can_be_corrected():
    with pd.ExcelWriter(file := io.BytesIO(), engine="xlsxwriter") as book:
        TABLE.to_excel(book, sheet_name="all", index=False)
        TABLE[:30].to_excel(book, sheet_name="some", index=False)
    tab = uploaded(file.getvalue(), "book.xlsx")
    labelled(tab.selectbox, "Sheet").set_value("some")
    labelled(tab.number_input, "Header row").set_value(0)
    button(tab, "Read again").click()
    assert counts(settle(tab))["Rows"] == "31"


def test_reading_again_keeps_the_chosen_columns_and_sets_the_encoding():
    tab = uploaded(CSV.replace(b"remark", "écrit".encode()))
    assert "in the encoding utf-8" in captions(tab)
    labelled(tab.multiselect, "Text").set_value(["écrit"])
    labelled(settle(tab).selectbox, "True topic").set_value("")
    labelled(settle(tab).selectbox, "Encoding").set_value("cp1252")
    button(tab, "Read again").click()
    corpus = session_of(settle(tab)).corpus
    assert (corpus.text_columns, corpus.truth_column) == (("Ã©crit",), None)


def test_an_error_from_reading_again_stands_beside_the_form():
    tab = uploaded()
    labelled(tab.number_input, "Header row").set_value(999)
    button(tab, "Read again").click()
    (error,) = settle(tab).error
    form = next(
        block for block in tab.main if getattr(block, "label", "").startswith("Header row,")
    )
    assert "no row 999" in error.value and len(form.error) == 1


def test_explore_says_what_was_clustered_and_what_was_left_out():
    corpus = read_uploads([("form.csv", CSV), ("torn.xlsx", b"PK\x03\x04 cut short")])
    said = captions(open_page("explore", corpus.with_columns(text="remark")))
    assert "Clustered: “remark”, in 75 rows. Not clustered: the text in “text”." in said
    assert "torn.xlsx was left out" in said


def test_a_file_that_was_refused_can_be_read_another_way():
    codes = "code,n\n" + "".join(f"{topic},{n}\n" for n, topic in enumerate(TOPICS))
    tab = uploaded(codes.encode())
    assert "no column holds text" in tab.error[0].value
    labelled(tab.text_input, "Text column").set_value("code")
    button(tab, "Read again").click()
    assert session_of(settle(tab)).corpus.texts == TOPICS


def test_long_documents_are_clustered_whole_or_by_passage():
    long = [" ".join(planted((45, 0, 15), seed)[0]) for seed in range(4)]
    tab = uploaded(pd.DataFrame({"text": long}).to_csv(index=False).encode())
    assert counts(tab)["Rows"] == "4"
    labelled(tab.toggle, "Cluster long documents").set_value(True)
    corpus = session_of(settle(tab)).study.corpus
    assert is_passages(corpus) and len(corpus) > 20


def test_an_added_file_joins_the_study_without_a_run(gate):
    tab = uploaded()
    study = session_of(tab).study
    study.apply(Rename(0, "Mine"))
    more = "\n".join(["text", *planted((4, 4, 4), seed=5)[0]])
    tab.file_uploader(key="more-0").upload("more.csv", more.encode())
    assert "Rows added: 12" in settle(tab).success[0].value
    assert (len(study.corpus), study.clustering.labels[0], len(gate.runs)) == (87, "Mine", 1)
    tab.button(key="undo").click().run()
    assert (len(study.corpus), study.clustering.labels[0], len(tab.success)) == (75, "Mine", 0)


def test_nothing_is_added_until_a_reworded_column_and_known_rows_are_settled():
    tab = uploaded()
    study, more = session_of(tab).study, pd.concat([TABLE, TABLE[:2].assign(text="Rye bread.")])
    reworded = more.rename(columns={"text": "text (if any)"}).to_csv(index=False)
    tab.file_uploader(key="more-0").upload("more.csv", reworded.encode())
    settle(tab).selectbox(key="added-column").set_value("text (if any)").run()
    tab.button(key="add-column").click()
    assert "already has 75 of the 77" in " ".join(each.value for each in settle(tab).markdown)
    assert len(study.corpus) == 75
    tab.button(key="add-new").click()
    assert "Rows added: 2" in settle(tab).success[0].value
    assert study.corpus.texts[75:] == ["Rye bread."] * 2


def test_a_study_comes_back_from_its_address_the_list_and_its_file(gate):
    first = uploaded()
    setting(first, "a").set_value(2.0)
    study = session_of(settle(first)).study
    study.apply(Rename(0, "Mine"))
    SESSIONS.close((None, study.id))
    by_address = settle(new_tab(study=study.id))
    by_list = new_tab().run().button(key=f"open-{study.id}").click().run()
    by_file = uploaded(study_bytes(study), "copy.cedl")
    for tab in (by_address, by_list, by_file, first.run()):
        assert session_of(tab).study.clustering.labels[0] == "Mine"
        assert setting(tab, "a").value == 2.0
    assert len(gate.runs) == 2 and len(StudyStore().list()) == 2


def test_deleting_the_open_study_closes_it():
    tab = uploaded()
    tab.button(key=f"delete-{session_of(tab).id}").click()
    assert session_of(settle(tab)).corpus is None
    assert StudyStore().list() == [] and not tab.error


def test_a_folder_that_cannot_be_written_is_named_and_work_goes_on(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CEDL_HOME", str(tmp_path / "file"))
    tab = uploaded()
    assert "cannot be saved" in tab.error[0].value and session_of(tab).study


class TestServing:
    @pytest.fixture(autouse=True)
    def _serving(self, monkeypatch):
        monkeypatch.setenv("CEDL_SERVE", "1")

    def test_another_visitor_sees_neither_the_list_nor_the_address(self):
        id = session_of(uploaded()).id
        other = new_tab(study=id).run()
        assert session_of(other).corpus is None and "not among yours" in other.error[0].value
        assert "Your studies" not in [each.value for each in other.subheader]

    def test_no_encoder_can_be_named_in_the_sidebar_or_a_study(self):
        tab = uploaded()
        tab.session_state["fold-More settings"] = True
        assert "Sentence encoder" not in [each.label for each in tab.run().selectbox]
        study = session_of(tab).study
        run = study.current.run
        vectoriser = replace(run.features.vectoriser, encoder="my-model")
        foreign = Study(study.corpus)
        foreign.add(replace(run, features=replace(run.features, vectoriser=vectoriser)))
        tab.main.file_uploader[0].upload("foreign.cedl", study_bytes(foreign))
        assert "does not offer" in settle(tab).error[0].value
        assert session_of(tab).study is study


def test_one_long_document_is_offered_by_passage():
    long = " ".join(planted((45, 30, 30))[0])
    tab = uploaded(pd.DataFrame({"text": [long]}).to_csv(index=False).encode())
    tab.button(key="offer-passages").click()
    study = session_of(settle(tab)).study
    assert is_passages(study.corpus) and len(study.clustering.clusters) > 1
    assert "offer-passages" not in [each.key for each in tab.button]


def test_a_split_is_offered_saved_and_can_be_taken_back():
    tab = uploaded("\n\n=====\n\n".join(TEXTS).encode(), "notes.txt")
    assert counts(tab)["Rows"] == "1"
    button(tab, "Split there").click()
    assert session_of(settle(tab)).study.corpus.texts == TEXTS
    (saved,) = StudyStore().list()
    assert StudyStore().open(saved.id).corpus.layout.split_at == "====="
    labelled(tab.selectbox, "Split at").set_value("")
    button(tab, "Read again").click()
    assert counts(settle(tab))["Rows"] == "1"
    button(tab, "Don’t split").click()
    assert "Split there" not in [each.label for each in settle(tab).button]
