import pytest
import spacy
from thinc.api import use_ops
from thinc.compat import has_cupy_gpu, has_torch_cuda_gpu

from spacy_eventx import from_record

from .helpers import CORPUS, make_pipeline, train, without_scores


@pytest.mark.skipif(not (has_cupy_gpu and has_torch_cuda_gpu), reason="needs a GPU and CuPy")
def test_a_pipeline_trained_on_a_gpu_runs_on_the_cpu(transformer, tmp_path):
    text = CORPUS[0]["text"]
    with use_ops("cupy"):
        nlp = train(make_pipeline(transformer))
        found = without_scores(nlp(text))
        nlp.to_disk(tmp_path)
    assert found == without_scores(from_record(nlp, CORPUS[0]))
    assert found == without_scores(spacy.load(tmp_path)(text))
