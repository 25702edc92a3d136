"""Questions for a host and their answers, as they travel and as they are cached."""

import pickle
from typing import Any, cast

from harness.data.blob import Blob
from harness.model.questions import Answer, Question


def pack_question(question: Question[Any]) -> bytes:
    return pickle.dumps(question)


def unpack_question(packed: bytes) -> Question[Any]:
    return cast(Question[Any], pickle.loads(packed))


def pack_answer(question: Question[Answer], answer: Answer) -> Blob:
    return cast(Blob, answer) if question.gives_blob else pickle.dumps(answer)


def unpack_answer(question: Question[Answer], packed: Blob) -> Answer:
    return cast(Answer, packed if question.gives_blob else pickle.loads(bytes(packed)))
