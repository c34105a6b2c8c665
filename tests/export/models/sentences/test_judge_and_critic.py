import numpy as np
import pytest

from export.models import checkpoints
from export.models.adapter import load_adapter
from export.models.sentences.graded import GRADED, RATED, read_graded
from tasks.inference.judge import judge
from tasks.sentences.assets import JUDGE_ADAPTER

pytestmark = pytest.mark.usefixtures("models")


@pytest.fixture(scope="module")
def rated():
    return read_graded(RATED)


def torch_scores(adapter, texts):
    import torch

    from export.models.fit.reader import tokenizer
    from export.models.sentences import fit
    from export.models.sentences.train_judge import load_judge, scores

    model = load_judge(checkpoints.nli(), outputs=1).eval()
    fit.load_into(model, adapter)
    tokens = fit.padded([row.ids for row in tokenizer().encode_batch(texts)], 0)
    with torch.no_grad():
        return scores(model, tokens)[:, 0].numpy()


def test_the_judge_is_calibrated_on_concept_sets_that_it_did_not_learn_from(rated):
    def sets(graded):
        return {frozenset(c.split(":")[0] for c in each.asked.concepts) for each in graded}

    assert sets(rated).isdisjoint(sets(read_graded(GRADED)))


def test_the_judges_graph_agrees_with_pytorch(rated):
    texts = [each.text for each in rated[::100]]
    assert np.corrcoef(judge().scores(texts), torch_scores(JUDGE_ADAPTER, texts))[0, 1] > 0.97


def test_tuning_moves_the_judge_towards_the_grades(rated, tmp_path):
    from export.models.sentences.tune_judge import tune_judge

    texts = [each.text for each in rated[:8]]
    damned = [each._replace(grade=0) for each in rated[:8]] * 12
    tuned = tune_judge(damned, checkpoints.nli(), JUDGE_ADAPTER, tmp_path)
    assert load_adapter(tuned).keys() == load_adapter(JUDGE_ADAPTER).keys()
    assert torch_scores(tuned, texts).mean() < torch_scores(JUDGE_ADAPTER, texts).mean() - 0.1


def test_a_fitted_critic_tells_the_sentences_that_passed_from_the_rest(rated):
    from export.models.sentences import fit_critic
    from tasks.sentences.critic import LASTING

    found = list(fit_critic.examples([each.asked for each in rated[::120]]))
    net = fit_critic.fit_critic(found * 10)
    outputs = (net(fit_critic._rows(example)) for example in found)
    odds = [LASTING * each[:, 0].sum() + each[-1, 1] for each in outputs]
    assert np.corrcoef(odds, [example.chance for example in found])[0, 1] > 0.5
