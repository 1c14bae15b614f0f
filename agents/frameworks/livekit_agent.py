"""An agent on LiveKit Agents, with the framework's own VAD and turn-taking.

python livekit_agent.py start
"""

import asyncio
import json
from collections.abc import AsyncIterable, AsyncIterator

import local_speech  # isort: skip (it turns off onnxruntime's telemetry before the VAD loads that)
from livekit import agents, rtc
from livekit.agents import llm, stt, tts
from livekit.plugins import silero

import library
from settings import Settings

AGENT_NAME = "library"


class LocalSTT(stt.STT):
    def __init__(self) -> None:
        super().__init__(capabilities=stt.STTCapabilities(streaming=False, interim_results=False))

    async def _recognize_impl(self, buffer: agents.utils.AudioBuffer, **_: object) -> stt.SpeechEvent:
        frame = rtc.combine_audio_frames(buffer)
        text = await asyncio.to_thread(local_speech.recognize, frame.data.tobytes(), frame.sample_rate)
        return stt.SpeechEvent(stt.SpeechEventType.FINAL_TRANSCRIPT, alternatives=[stt.SpeechData("en", text)])


# A session replies only if it has these two. Librarian's own nodes do their work.
class UnusedLLM(llm.LLM):
    def chat(self, **_: object) -> llm.LLMStream:
        raise NotImplementedError


class UnusedTTS(tts.TTS):
    def __init__(self) -> None:
        capabilities = tts.TTSCapabilities(streaming=False)
        super().__init__(capabilities=capabilities, sample_rate=local_speech.VOICE_RATE_HZ, num_channels=1)

    def synthesize(self, text: str, **_: object) -> tts.ChunkedStream:
        raise NotImplementedError


class Librarian(agents.Agent):
    def __init__(self) -> None:
        super().__init__(instructions="")

    async def on_enter(self) -> None:
        self.session.say(library.GREETING)

    async def llm_node(self, chat_ctx: llm.ChatContext, *_: object) -> AsyncIterator[str]:
        yield library.reply_to(chat_ctx.items[-1].text_content or "")

    async def tts_node(self, text: AsyncIterable[str], *_: object) -> AsyncIterator[rtc.AudioFrame]:
        sentence = "".join([piece async for piece in text]).strip()
        audio = await asyncio.to_thread(local_speech.speak, sentence)
        yield rtc.AudioFrame(audio, local_speech.VOICE_RATE_HZ, 1, len(audio) // 2)


def load_vad(process: agents.JobProcess) -> None:
    process.userdata["vad"] = silero.VAD.load()


server = agents.AgentServer(
    setup_fnc=load_vad,
    # Each call's process is forked with the speech models already loaded.
    preload_modules=["local_speech"],
    num_idle_processes=2,
    # By default a worker listens everywhere, turns calls down on a busy machine, and waits for them when stopped.
    host="127.0.0.1",
    port=0,
    load_fnc=lambda: 0.0,
    drain_timeout=1,
)


@server.rtc_session(agent_name=AGENT_NAME)
async def answer(context: agents.JobContext) -> None:
    settings = Settings.read(json.loads(context.job.metadata or "{}"))
    session = agents.AgentSession(
        vad=context.proc.userdata["vad"],
        stt=LocalSTT(),
        llm=UnusedLLM(),
        tts=UnusedTTS(),
        # "vad" keeps both decisions off LiveKit's hosted models.
        turn_handling={
            "turn_detection": "vad",
            "endpointing": {"min_delay": settings.endpointing_s},
            "interruption": {"enabled": settings.interruptions, "mode": "vad"},
        },
        user_away_timeout=library.CHECK_IN_AFTER_S,
        **({} if settings.warm_up else {"aec_warmup_duration": None}),
    )

    @session.on("user_state_changed")
    def check_in(change: agents.UserStateChangedEvent) -> None:
        if change.new_state == "away":
            session.say(library.CHECK_IN)

    await session.start(Librarian(), room=context.room, record=False)


if __name__ == "__main__":
    agents.cli.run_app(server)
