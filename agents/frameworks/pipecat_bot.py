"""A Pipecat bot on Pipecat's own runner, VAD and turn-taking. It takes protobuf sockets and Twilio streams.

python pipecat_bot.py --host 127.0.0.1 --port 7860 --transport twilio --proxy 127.0.0.1:7860
"""

import asyncio
import dataclasses
import uuid
from collections.abc import AsyncGenerator

import local_speech  # isort: skip (it turns off onnxruntime's telemetry before Pipecat loads that)
from pipecat.adapters.llm.schemas.function_schema import FunctionSchema
from pipecat.adapters.llm.schemas.tools_schema import ToolsSchema
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.frames.frames import (
    Frame,
    FunctionCallFromLLM,
    LLMContextFrame,
    LLMFullResponseEndFrame,
    LLMFullResponseStartFrame,
    LLMTextFrame,
    TranscriptionFrame,
    TTSAudioRawFrame,
    TTSSpeakFrame,
)
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair, LLMUserAggregatorParams
from pipecat.processors.frame_processor import FrameDirection
from pipecat.processors.frameworks.rtvi import RTVIFunctionCallReportLevel, RTVIObserverParams
from pipecat.runner.run import main
from pipecat.runner.types import WebSocketRunnerArguments
from pipecat.runner.utils import parse_telephony_websocket
from pipecat.serializers.base_serializer import FrameSerializer
from pipecat.serializers.protobuf import ProtobufFrameSerializer
from pipecat.serializers.twilio import TwilioFrameSerializer
from pipecat.services.llm_service import FunctionCallParams, LLMService
from pipecat.services.settings import LLMSettings, ServiceSettings, STTSettings, TTSSettings
from pipecat.services.stt_service import SegmentedSTTService
from pipecat.services.tts_service import TTSService
from pipecat.transports.websocket.fastapi import FastAPIWebsocketParams, FastAPIWebsocketTransport
from pipecat.turns.user_start import VADUserTurnStartStrategy
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.utils.time import time_now_iso8601
from pipecat.workers.runner import WorkerRunner

import library
from settings import Settings

LOOK_UP_HOURS = FunctionSchema("look_up_hours", "The opening hours.", {"branch": {"type": "string"}}, ["branch"])


def no_settings(kind: type[ServiceSettings]) -> ServiceSettings:
    """Pipecat wants every setting given, and None for one that a service does not have."""
    return kind(**{field.name: None for field in dataclasses.fields(kind) if field.name != "extra"})


class LocalSTT(SegmentedSTTService):
    def __init__(self) -> None:
        super().__init__(settings=no_settings(STTSettings), ttfs_p99_latency=0.5)

    @property
    def wants_wav_segments(self) -> bool:
        return False

    async def run_stt(self, audio: bytes) -> AsyncGenerator[Frame]:
        if text := await asyncio.to_thread(local_speech.recognize, audio, self.sample_rate):
            yield TranscriptionFrame(text, "caller", time_now_iso8601())


class LocalTTS(TTSService):
    def __init__(self) -> None:
        super().__init__(push_start_frame=True, push_stop_frames=True, settings=no_settings(TTSSettings))

    async def run_tts(self, text: str, context_id: str) -> AsyncGenerator[Frame]:
        audio = await asyncio.to_thread(local_speech.speak, text.strip())
        yield TTSAudioRawFrame(audio, local_speech.VOICE_RATE_HZ, 1, context_id=context_id)


class RuleLLM(LLMService):
    """Answers by the library's rules, and calls a tool for the opening hours as a model would."""

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if not isinstance(frame, LLMContextFrame):
            await self.push_frame(frame, direction)
            return
        last = frame.context.get_messages()[-1]
        reply = library.reply_to(str(last["content"])) if last["role"] == "user" else None
        await self.push_frame(LLMFullResponseStartFrame())
        if reply == library.HOURS:
            call = FunctionCallFromLLM(LOOK_UP_HOURS.name, uuid.uuid4().hex, {"branch": "town"}, frame.context)
            await self.run_function_calls([call])
        else:
            await self.push_frame(LLMTextFrame(reply or library.HOURS))
        await self.push_frame(LLMFullResponseEndFrame())


async def look_up_hours(params: FunctionCallParams) -> None:
    await params.result_callback({"opens": "09:00", "closes": "18:00"})


async def read_call(arguments: WebSocketRunnerArguments) -> tuple[FrameSerializer, Settings]:
    """Settings come in the URL's query, or in a Twilio stream's custom parameters."""
    if arguments.transport_type == "websocket":
        return ProtobufFrameSerializer(), Settings.read(arguments.websocket.query_params)
    _, call = await parse_telephony_websocket(arguments.websocket)
    # To hang up it would call Twilio's own API, which does not know this call.
    params = TwilioFrameSerializer.InputParams(auto_hang_up=False)
    return TwilioFrameSerializer(call["stream_id"], params=params), Settings.read(call["body"])


async def bot(arguments: WebSocketRunnerArguments) -> None:
    serializer, settings = await read_call(arguments)
    is_phone = isinstance(serializer, TwilioFrameSerializer)
    transport = FastAPIWebsocketTransport(
        arguments.websocket,
        FastAPIWebsocketParams(audio_in_enabled=True, audio_out_enabled=True, serializer=serializer),
    )
    turn_taking = LLMUserAggregatorParams(
        vad_analyzer=await asyncio.to_thread(SileroVADAnalyzer),
        user_turn_strategies=UserTurnStrategies(
            start=[VADUserTurnStartStrategy(enable_interruptions=settings.interruptions)],
            stop=[SpeechTimeoutUserTurnStopStrategy(user_speech_timeout=settings.endpointing_s)],
        ),
        user_idle_timeout=library.CHECK_IN_AFTER_S,
    )
    user, assistant = LLMContextAggregatorPair(LLMContext(tools=ToolsSchema([LOOK_UP_HOURS])), user_params=turn_taking)
    llm = RuleLLM(settings=no_settings(LLMSettings))
    llm.register_function(LOOK_UP_HOURS.name, look_up_hours)
    worker = PipelineWorker(
        Pipeline([transport.input(), LocalSTT(), user, llm, LocalTTS(), transport.output(), assistant]),
        # At the line's own rate the caller's audio skips a resampler, which would pass it on in lumps of 100 ms.
        params=PipelineParams(audio_in_sample_rate=8000 if is_phone else 16000),
        # By default a client is told that a tool was called, but not which or with what.
        rtvi_observer_params=RTVIObserverParams(function_call_report_level={"*": RTVIFunctionCallReportLevel.FULL}),
    )

    async def greet(*_: object) -> None:
        await worker.queue_frame(TTSSpeakFrame(library.GREETING))

    async def check_in(*_: object) -> None:
        await worker.queue_frame(TTSSpeakFrame(library.CHECK_IN))

    async def stop(*_: object) -> None:
        await worker.cancel()

    if is_phone:
        transport.add_event_handler("on_client_connected", greet)
    else:
        worker.rtvi.add_event_handler("on_client_ready", greet)
    user.add_event_handler("on_user_turn_idle", check_in)
    transport.add_event_handler("on_client_disconnected", stop)
    runner = WorkerRunner(handle_sigint=False)
    await runner.add_workers(worker)
    await runner.run()


if __name__ == "__main__":
    main()
