import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from argot_cli.search.features.hashes import character_hash
from argot_cli.search.profile import file as profile_file
from argot_cli.search.profile.table import Profile
from tests.commands import run
from tests.search.support import FILLER, reviews, scan, served

BOTH = np.arange(2)
YESTERDAY, TODAY = reviews(60, seed=1, tail=FILLER), reviews(20, seed=2, tail=FILLER)


@pytest.fixture
def profile(tmp_path):
    path = tmp_path / "scan.profile"
    scan("plain", YESTERDAY, "--profile", path)
    return path


def test_a_profile_saves_queries_and_is_named_in_the_records(profile):
    cold, warm = scan("plain", TODAY), scan("plain", TODAY, "--profile", profile)
    assert len(warm.successes) == 20
    assert warm.queries < cold.queries / 2
    assert cold.attacks[0]["run"]["profile"] is None is not warm.attacks[0]["run"]["profile"]


def test_a_profile_of_format_1_still_opens_whole_and_guides_a_scan():
    stored = Path(__file__).with_name("format-1.profile")
    warm, cold = scan("plain", TODAY, "--profile", stored, "--freeze-profile"), scan("plain", TODAY)
    assert len(warm.successes) == 20
    assert warm.queries < cold.queries / 2
    assert profile_file.dumps(profile_file.load(stored)) == stored.read_bytes()


def test_a_stale_profile_costs_queries_and_no_result(profile):
    stale = scan("retrained", TODAY, "--profile", profile)
    assert len(stale.successes) == len(scan("retrained", TODAY).successes) == 20


def test_a_profile_of_other_labels_does_no_harm(profile):
    record = {"text": "昨天那个人要求我们对他说实话", "target": "sport"}
    assert scan("topics", [record], "--profile", profile, "--min-readability=0.5").successes


def test_a_frozen_profile_stays_as_it_is_and_gives_the_same_scan(profile):
    before = profile.read_bytes()
    first, second = (scan("plain", TODAY, "--profile", profile, "--freeze-profile") for _ in range(2))
    assert profile.read_bytes() == before
    assert [attack["queries"] for attack in first.attacks] == [attack["queries"] for attack in second.attacks]


def test_one_run_gives_one_file_with_no_text_in_it(profile, tmp_path):
    scan("plain", YESTERDAY, "--profile", tmp_path / "again", "--batch-size=5")
    assert (tmp_path / "again").read_bytes() == profile.read_bytes()
    with np.load(profile, allow_pickle=False) as archive:
        assert set(json.loads(archive["header"].tobytes())) == {"format", "labels", "texts", "lead_sum", "logit_sum"}
        assert [archive[name].dtype.kind for name in archive] == ["u", "i", "f"]


def test_shards_merge(profile, tmp_path):
    other, merged = tmp_path / "other", tmp_path / "merged"
    scan("topics", [{"text": "今天的球赛很精彩"}], "--profile", other)
    merges = ("--merge-profile", other, "--merge-profile", profile)
    run("argot-attack", "--victim", served("plain"), "--profile", merged, *merges)
    assert profile_file.load(merged).texts == 61
    assert scan("plain", TODAY, "--profile", merged).queries < scan("plain", TODAY).queries / 2


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: b'{"text": "x"}\n'])
def test_a_damaged_profile_is_refused_and_kept(profile, damage):
    profile.write_bytes(damaged := damage(profile.read_bytes()))
    result = run("argot-attack", "--victim=demo", "--profile", profile, stdin=TODAY, status=2)
    assert f"{profile} is not an Argot profile, or is damaged" in result.stderr
    assert profile.read_bytes() == damaged


def test_a_newer_format_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "newer", "w") as archive, archive.open("header.npy", "w") as member:
        np.save(member, np.frombuffer(b'{"format": 99}', np.uint8))
    assert "upgrade Argot" in run("argot-attack", "--victim=demo", "--profile", tmp_path / "newer", status=2).stderr


def test_hundreds_of_labels_keep_the_table_small_and_what_it_knew(tmp_path):
    profile, features = Profile(), character_hash(np.arange(0x4E00, 0x4E05))
    profile.add_labels(["a", "b"])
    profile.learn(features, BOTH, np.ones(5), np.array([[2.0] * 5, [-2.0] * 5]))
    profile.add_labels([f"class {number}" for number in range(300)])
    (tmp_path / "wide").write_bytes(profile_file.dumps(profile))
    loaded = profile_file.load(tmp_path / "wide")
    assert loaded.table.nbytes < 50e6
    assert loaded.look_up(features, np.arange(3)).weighted_mean.tolist() == [[2.0] * 5, [-2.0] * 5, [0.0] * 5]


def loaded_again(profile, path):
    path.write_bytes(profile_file.dumps(profile))
    return profile_file.starting_profile(path, [], frozen=True).profile


def test_new_queries_soon_overrule_what_a_loaded_profile_was_sure_of(tmp_path):
    profile, features = Profile(), character_hash(np.arange(0x4E00, 0x4E02))
    profile.add_labels(["a", "b"])
    profile.learn(features, BOTH, np.array([1e6, 5]), np.array([[2e6, 10], [-2e6, -10]]))
    loaded = loaded_again(profile, tmp_path / "sure")
    known = loaded.look_up(features, BOTH)
    assert known.weighted_mean[0] / known.precision == pytest.approx([2, 2])
    assert known.precision[1] == 5

    loaded.learn(features[:1], BOTH, np.array([1000]), np.array([[-2000], [2000]]))
    assert loaded.look_up(features, BOTH).weighted_mean[0, 0] < 0


def test_a_loaded_profile_counts_as_20_000_originals_at_most_and_keeps_their_means(tmp_path):
    profile, features = Profile(), character_hash(np.arange(0x4E00, 0x4E02))
    profile.add_labels(["a", "b"])
    profile.note_original(features[:1], [3, -3])
    profile.note_original(features[1:], [-1, 1])
    for _ in range(5):
        profile = Profile.merged([profile] * 10)
    loaded = loaded_again(profile, tmp_path / "old")
    assert (profile.texts, loaded.texts) == (200_000, 20_000)
    known = loaded.look_up(features, BOTH)
    assert known.originals == pytest.approx([10_000, 10_000])
    assert known.centred_logits[0] / known.originals == pytest.approx([2, -2])
    assert loaded.logit_scale == pytest.approx(profile.logit_scale)
