from export.models.fit import gaps, labels, reader, reader_net


def test_the_shipped_labels_teach_that_a_key_with_rivals_finds_distractors(cloze_models):
    examples = [example for each in labels.articles(None) for example in gaps.examples(each)]
    weights = gaps.fit([each for each in examples if each.model == "supply"], strength=1.0)
    assert weights["sets"] > 0


def test_the_reader_learns_from_sentences_and_gaps_in_one_run(cloze_models, tmp_path):
    import torch

    from export.models.fit.targets import summed_loss

    tokens, labelled = reader.tokenizer(), next(labels.articles(None))
    gap, options, _ = next(labels.written_gaps())
    batch = [
        reader.of_sentence(tokens, *labelled.sentences[0]),
        reader.of_gap(tokens, gap, options),
    ]
    torch.manual_seed(0)
    model = reader_net.load()

    def loss():
        *inputs, targets = reader.as_tensors(batch)
        return summed_loss(reader_net.scores(model, *inputs), targets).item()

    before = loss()
    assert reader.train(model, [batch] * 10, tmp_path).exists()
    assert loss() < 0.8 * before
