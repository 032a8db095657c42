"""Ask an OpenAI-style server one question about one image."""

import asyncio
from dataclasses import dataclass, field
from typing import Any

from ..samples import data_url

# A shorter key is a placeholder, such as "none", and blanking it would damage ordinary text.
_SHORTEST_SECRET = 8
_LONGEST_REASON = 300


@dataclass(frozen=True)
class Server:
    url: str
    model: str
    key: str = field(repr=False)
    timeout: float
    retries: int
    # Further fields of each request, such as `max_tokens`.
    fields: dict[str, Any]

    def without_key(self, text: str) -> str:
        return text.replace(self.key, "[key]") if len(self.key) >= _SHORTEST_SECRET else text


class RequestFailed(Exception):
    """A request that gave no reply after its retries. `status` is None if the server gave none."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status


class Client:
    def __init__(self, server: Server) -> None:
        import openai

        self._server = server
        # The library retries time-outs, lost connections, 429 and 5xx, with growing pauses or as Retry-After says.
        self._client = openai.AsyncOpenAI(
            base_url=server.url, api_key=server.key or "none", timeout=server.timeout, max_retries=server.retries
        )

    async def close(self) -> None:
        await self._client.close()

    async def ask(self, prompt: str, image: bytes) -> dict[str, Any]:
        """Give what a line of the replies' file says of the reply, or raise RequestFailed."""
        text = prompt.encode(errors="replace").decode()
        content = [{"type": "image_url", "image_url": {"url": data_url(image)}}, {"type": "text", "text": text}]
        for attempt in range(self._server.retries + 1):
            if attempt:
                await asyncio.sleep(min(0.25 * 2**attempt, 8))
            if reply := self._read(await self._request([{"role": "user", "content": content}])):
                return reply
        raise RequestFailed("The server's response holds no message.")

    async def _request(self, messages: Any) -> Any:
        import openai

        try:
            response = await self._client.chat.completions.with_raw_response.create(
                model=self._server.model, messages=messages, extra_body=self._server.fields
            )
            return response.http_response.json()
        except openai.APIStatusError as error:
            detail = self._server.without_key(" ".join(error.response.text.split()))[:_LONGEST_REASON]
            raise RequestFailed(f"The server answered {error.status_code}: {detail}", error.status_code) from None
        except openai.APITimeoutError:
            raise RequestFailed(f"No reply came within {self._server.timeout:g} s. Raise --timeout.") from None
        except openai.APIConnectionError as error:
            raise RequestFailed(self._server.without_key(f"Cannot reach the server: {error.__cause__}")) from None
        except ValueError:
            return None

    def _read(self, body: Any) -> dict[str, Any] | None:
        """Read a response. A message with no text is the model's own reply, but a response with no message is not."""
        try:
            choice = body["choices"][0]
            text, reason = choice["message"].get("content") or "", choice.get("finish_reason")
            if isinstance(text, list):
                text = "".join(part.get("text") or "" for part in text)
        except (LookupError, TypeError, AttributeError):
            return None
        if not isinstance(text, str) or reason in ("error", "abort") or not (text or reason):
            return None
        usage = body["usage"] if isinstance(body.get("usage"), dict) else {}
        tokens = {key: usage[key] for key in ("prompt_tokens", "completion_tokens") if type(usage.get(key)) is int}
        ending = {"finish_reason": reason if isinstance(reason, str) else None, "cut_off": reason == "length"}
        return {"response": self._server.without_key(text), **ending, **tokens}
