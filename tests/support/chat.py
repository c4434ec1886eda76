"""A chat model that streams given replies in given pieces."""

from langchain_core.language_models import BaseChatModel
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk


class Pieces(BaseChatModel):
    replies: list[tuple[list[str], str]]
    """Each is the pieces of a reply, and its finish reason."""
    prompts: list = []  # noqa: RUF012
    pieces_sent: int = 0

    @property
    def _llm_type(self):
        return "pieces"

    def _stream(self, messages, stop=None, run_manager=None, **kwargs):
        pieces, finish = self.replies[min(len(self.prompts), len(self.replies) - 1)]
        self.prompts.append(messages)
        for piece in pieces:
            self.pieces_sent += 1
            yield ChatGenerationChunk(message=AIMessageChunk(piece))
        last = AIMessageChunk("", response_metadata={"finish_reason": finish})
        yield ChatGenerationChunk(message=last)

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        return generate_from_stream(self._stream(messages))


def saying(*replies):
    return Pieces(replies=[(list(reply), "stop") for reply in replies])
