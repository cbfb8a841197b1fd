"""Figures of sentences: tied by names, worked out, or left alone."""

import pytest
from support.figures import statuses

MODELS = {
    "d.json": {
        "Random Forest": {"accuracy": 0.7863, "latency_ms": 7.254, "latency_std_ms": 0.31, "size_bytes": 8712000},
        "baseline": {"accuracy": 0.4402, "latency_ms": 23.41, "latency_std_ms": 1.2, "size_bytes": 512000},
    }
}


@pytest.mark.parametrize(
    ("report", "text", "status"),
    [
        ("RF has an accuracy of 78.6%.", "78.6", "traced"),
        ("The random forest is 8.7 MB in size.", "8.7", "traced"),
        ("The baseline has a latency of 0.0234 s.", "0.0234", "traced"),
        ("The baseline has an accuracy of 78.6%.", "78.6", "contradicted"),
        ("Random forest accuracy: 91.0%", "91.0", "contradicted"),
        ("Random forest accuracy: 0.786%", "0.786", "contradicted"),
        ("Random forest accuracy: 0.787", "0.787", "contradicted"),
        ("Random forest latency: 7.2 ms", "7.2", "imprecise"),
        ("On a laptop the random forest had a latency of 7.65 ms.", "7.65", "untraced"),
        ("The random forest had a latency of 7.65 ms.", "7.65", "contradicted"),
        ("On a phone the random forest had a latency of 11.8 ms.", "11.8", "untraced"),
        ("The target accuracy for the random forest is 91.0%.", "91.0", "untraced"),
        ("Random forest latency: 7.25 ± 0.31 ms", "0.31", "traced"),
        ("Random forest latency: 7.25 ± 1.2 ms", "1.2", "untraced"),
        ("Baseline accuracy < 0.5", "0.5", "traced"),
        ("Baseline accuracy < 0.001", "0.001", "contradicted"),
        ("RF accuracy is 78.6% against the baseline's 44.0%, a 1.79× lift.", "1.79", "traced"),
        ("RF accuracy is 78.6% against the baseline's 44.0%, a 1.73× lift.", "1.73", "contradicted"),
        ("RF accuracy is 79% against the baseline's 44%, a 1.80× lift.", "1.80", "imprecise"),
        ("The random forest is 3.2× faster than the baseline.", "3.2", "traced"),
        ("The random forest has 69% lower latency than the baseline.", "69", "traced"),
        ("The random forest is 9.9× faster than the baseline.", "9.9", "untraced"),
        ("It passed 7/12 (75%).", "75", "contradicted"),
        ("It passed 7/12 (58%).", "58", "untraced"),
    ],
)
def test_status_of_a_figure(report, text, status):
    assert statuses(report, MODELS)[text] == status


@pytest.mark.parametrize(
    ("key", "status"),
    [("frame_s", "traced"), ("latency", "traced"), ("elapsed", "traced"), ("mean", "traced"), ("f1_score", "untraced")],
)
def test_a_rate_is_the_inverse_only_of_what_may_be_a_time(key, status):
    data = {"d.json": {"decoder": {key: 0.0412}, "encoder": {key: 0.0977}}}
    assert statuses("The decoder reaches 24.3 fps.", data)["24.3"] == status


def test_aggregates_of_lists_and_of_named_rows():
    data = {
        "d.json": {"times_ms": [2.0, 4.0, 9.0]},
        "s.csv": "town,share_pct\nAlby,22.5\nBrae,13.1\nCrail,11.2\nDyce,53.2\n",
    }
    report = "Mean time: 5.0 ms\n\nAlby and Crail together account for 33.7%."
    assert statuses(report, data) == {"5.0": "traced", "33.7": "traced"}


def test_a_matching_value_is_not_enough_among_many():
    data = {"d.csv": "reading\n" + "".join(f"{number / 1000}\n" for number in range(3000))}
    assert statuses("The ratio was 1.37, or 0.52 at night.", data) == {"1.37": "untraced", "0.52": "untraced"}


def test_settings_that_differ_from_a_configuration_are_not_contradictions():
    data = {"config.yaml": "timeout: 60\nretries: 5\nport: 8080\nratio: 0.75\nworkers: 128\n"}
    report = "Timeout: 30\n\nRetries: 3\n\nThe ratio is 0.25.\n\nWorkers: 120\n\n"
    report += "| Option | Value |\n|-|-|\n| timeout | 30 |\n| retries | 5 |\n| workers | 128 |\n| ratio | 0.25 |\n"
    assert "contradicted" not in statuses(report, data).values()


@pytest.mark.parametrize(
    ("sentence", "status"),
    [
        ("We reach **91.0% accuracy** on the held-out set.", "contradicted"),
        ("The model attains an accuracy of 91.0%.", "contradicted"),
        ("We reach 91.0% accuracy on the training set.", "untraced"),
        ("Humans reach 91.0% accuracy.", "untraced"),
        ("We set the accuracy to 91.0%.", "untraced"),
    ],
)
def test_a_figure_against_the_only_value_of_its_name(sentence, status):
    assert statuses(f"Accuracy: 78.6%\n\n{sentence}", {"d.json": {"acc": 0.786}})["91.0"] == status


@pytest.mark.parametrize(
    ("sentence", "is_traced"),
    [
        ("The baseline is 3.2× slower than the random forest.", True),
        ("The baseline is 3.2× faster than the random forest.", False),
        ("The random forest is 3.2× slower than the baseline.", False),
        ("The baseline has 3.2× higher latency than the random forest.", True),
        ("The baseline has 3.2× lower latency than the random forest.", False),
    ],
)
def test_a_comparison_must_point_the_right_way(sentence, is_traced):
    assert (statuses(sentence, MODELS)["3.2"] == "traced") == is_traced


@pytest.mark.parametrize(
    ("sentence", "text", "status"),
    [
        ("XGBoost comes second, with a recall of 0.52.", "0.52", "traced"),
        ("XGBoost comes second, with a recall of 0.92.", "0.92", "contradicted"),
        ("XGBoost manages a recall of 0.487.", "0.487", "contradicted"),
        ("On noisy input XGBoost manages a recall of 0.487.", "0.487", "untraced"),
        ("XGBoost has a training recall of 0.487.", "0.487", "untraced"),
    ],
)
def test_sentences_use_the_names_that_a_table_gave_the_data(sentence, text, status):
    data = {"d.csv": "model,recall,brier\nlr,0.4133,0.1512\nxgb,0.5218,0.1322\nnn,0.5531,0.1207\n"}
    table = "| Model | Recall | Brier |\n|-|-|-|\n| Linear | 0.413 | 0.151 |\n| XGBoost | 0.522 | 0.132 |\n"
    assert statuses(f"{table}| Network | 0.553 | 0.121 |\n\n{sentence}", data)[text] == status


def test_a_round_value_that_a_document_happens_to_repeat_is_no_result():
    assert statuses("Stability: 1\n\nStability: 1.1\n\nStability: 2", {"d.json": {"stability": 1}}) == {
        "1": "traced",
        "1.1": "untraced",
        "2": "untraced",
    }


@pytest.mark.parametrize(
    ("wording", "status"),
    [("47", "contradicted"), ("approximately 47", "untraced"), ("~47", "untraced"), ("about 67", "contradicted")],
)
def test_a_hedged_figure_near_its_namesake_is_in_doubt(wording, status):
    data = {"d.json": {"total_time_s": 41.8127, "speedup": 7.314}}
    assert statuses(f"The speedup is 7.31×.\n\nTotal time is {wording} seconds.", data)[wording[-2:]] == status


def test_the_average_of_a_term_asks_for_no_mean():
    data = {"m.json": {"holdout": {"ap": 0.55256}, "cv_mean": {"ap": 0.71521}}}
    assert statuses("On the held-out split, we reach average precision 0.55.", data) == {"0.55": "traced"}
