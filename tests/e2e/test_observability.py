"""Logs, metrics and traces: what they tell an operator, and that they hold nothing that anybody wrote."""

import json
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.semconv._incubating.attributes import gen_ai_attributes
from prometheus_client.parser import text_string_to_metric_families

from moot_bus import metrics
from tests.support.model_server import ModelServer, Reply
from tests.support.stack import Stack, wait_until
from tests.support.workshop import calls, script

PRIVATE = "passport_K1234567"


class Collector(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    """A stack that has answered one turn: with a specialist, a tool, one that raises and one that does not exist."""
    model, collector = ModelServer().start(), ThreadingHTTPServer(("127.0.0.1", 0), Collector)
    collector.bodies = []
    threading.Thread(target=collector.serve_forever, daemon=True).start()
    env = {
        "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{collector.server_port}",
        "OTEL_BSP_SCHEDULE_DELAY": "100",
        "MOOT_LOG_LEVEL": "debug",
        "no_proxy": "127.0.0.1",
    }
    stack = Stack(tmp_path_factory.mktemp("watched"), model, env=env)
    try:
        stack.start()
        lead = [calls(f"invoke_alpha {PRIVATE}", "explode", PRIVATE), f"Yours is {PRIVATE}."]
        script(model, lead=lead, alpha=[calls(f"look {PRIVATE}"), PRIVATE])
        stack.conversation, stack.exported = stack.chat("workshop"), collector.bodies
        stack.turn = stack.conversation.ask(f"Mine is {PRIVATE}")
        yield stack
    finally:
        stack.stop()
        model.stop()
        collector.shutdown()
        collector.server_close()


def samples(stack):
    response = stack.request("GET", "/metrics", token=None)
    assert response.status_code == 200
    return [sample for family in text_string_to_metric_families(response.text) for sample in family.samples]


def total(found, name, **labels):
    return sum(each.value for each in found if each.name == name and labels.items() <= each.labels.items())


def spans_of(stack, conversation_id):
    """Those of the conversation's traces, each with `service` and its attributes as a dict."""
    found = []
    for body in list(stack.exported):
        for batch in ExportTraceServiceRequest.FromString(body).resource_spans:
            service = next(each.value.string_value for each in batch.resource.attributes if each.key == "service.name")
            for span in (span for scope in batch.scope_spans for span in scope.spans):
                attributes = {each.key: getattr(each.value, each.value.WhichOneof("value")) for each in span.attributes}
                found.append((service.removeprefix("moot-"), span, attributes))
    traces = {span.trace_id for _, span, known in found if known.get("gen_ai.conversation.id") == conversation_id}
    return [each for each in found if each[1].trace_id in traces]


def test_one_scrape_has_every_services_figures_and_they_agree_with_the_log(watched):
    found, end = samples(watched), watched.turn.end

    assert total(found, "moot_turns_total", team="workshop", release="stable", reason="completed") == 1
    assert total(found, "moot_cost_usd_total", team="workshop") == pytest.approx(end["totalCostUsd"])
    assert total(found, "moot_cost_usd_total", team="workshop", service="specialists") > 0
    assert total(found, "moot_first_text_seconds_count", team="workshop") == 1
    assert total(found, "moot_tool_calls_total", tool="look", outcome="completed") == 1
    assert total(found, "moot_tool_calls_total", tool="explode", outcome="failed") == 1
    assert total(found, "moot_tool_calls_total", tool="not_started") == 1
    assert total(found, "moot_troubles_total", release="stable", kind="tool_error") == 2
    assert total(found, "moot_runs_total", team="workshop", release="stable") == 2
    assert total(found, "moot_http_requests_total", status="202") >= 1
    assert total(found, "moot_workers", service="coordinator", release="stable") == 1


def test_more_conversations_and_paths_make_no_more_series(watched):
    def series_after_traffic():
        script(watched.model)
        chat = watched.chat("workshop")
        chat.ask("Hello")
        watched.request("GET", f"/{chat.id}")
        samples(watched)
        return {(each.name, *each.labels.values()) for each in samples(watched)}

    assert series_after_traffic() == series_after_traffic()


def test_a_label_stops_growing_at_its_limit():
    count = metrics.Count("bounded", "For this test.", "name")
    for number in range(metrics.MAX_VALUES + 50):
        count.add(str(number))

    assert metrics._registry.get_sample_value("bounded_total", {"name": "other"}) == 50


def test_metrics_need_an_admin_when_they_come_through_a_proxy(watched):
    def status(token, **headers):
        return watched.request("GET", "/metrics", token=token, headers=headers).status_code

    proxied = {"X-Forwarded-For": "203.0.113.9"}
    assert [status(token, **proxied) for token in (None, watched.conversation.token, watched.token)] == [401, 403, 200]
    assert status(None, Host="moot.example") == 401


def test_a_turn_is_one_trace_across_the_services_with_the_genai_names(watched):
    def whole():
        spans = spans_of(watched, watched.conversation.id)
        return len(spans) >= 11 and spans

    spans = wait_until(whole, lambda: f"more than {[s.name for _, s, _ in spans_of(watched, watched.conversation.id)]}")
    names = {span.span_id: span.name for _, span, _ in spans}
    tree = Counter(
        (service, span.name.split(" claude")[0], names.get(span.parent_span_id)) for service, span, _ in spans
    )

    assert len({span.trace_id for _, span, _ in spans}) == 1
    assert tree >= Counter(
        {
            ("coordinator", "invoke_agent lead", None): 1,
            ("gateway", "send coordinator", "invoke_agent lead"): 1,
            ("coordinator", "chat", "invoke_agent lead"): 2,
            ("coordinator", "execute_tool explode", "invoke_agent lead"): 1,
            ("specialists", "invoke_agent alpha", "invoke_agent lead"): 1,
            ("specialists", "chat", "invoke_agent alpha"): 2,
            ("specialists", "execute_tool look", "invoke_agent alpha"): 1,
        }
    )
    used = {name for *_, attributes in spans for name in attributes if name.startswith("gen_ai.")}
    assert used <= {value for name, value in vars(gen_ai_attributes).items() if name.startswith("GEN_AI_")}
    output = sum(known["gen_ai.usage.output_tokens"] for _, span, known in spans if span.name.startswith("chat"))
    assert output == watched.turn.end["totalTokens"]["output"]


def test_a_request_to_another_service_joins_the_trace_of_the_run_that_made_it(watched):
    watched.model.script = lambda _: Reply("Hello")
    chat = watched.chat("consulting")
    chat.ask("Hello")

    def joined():
        spans = spans_of(watched, chat.id)
        names = {span.span_id: span.name for _, span, _ in spans}
        return {(span.name, names.get(span.parent_span_id)) for _, span, _ in spans} >= {
            ("context blocks", "invoke_agent coordinator"),
            ("memory recall", "context blocks"),
        }

    wait_until(joined, lambda: f"more than {[span.name for _, span, _ in spans_of(watched, chat.id)]}")


def test_logs_are_json_that_names_the_conversation(watched):
    def failure():
        lines = [json.loads(line) for line in watched.logs().splitlines() if line.startswith("{")]
        return next((line for line in lines if "KeyError" in line.get("error", "")), None)

    line = wait_until(failure, "the tool's failure to be logged")
    assert (line["service"], line["conversationId"]) == ("coordinator", watched.conversation.id)
    assert "in explode" in line["error"]


def test_nothing_that_was_said_and_no_secret_is_in_a_log_a_metric_or_a_trace(watched):
    everything = watched.logs() + watched.request("GET", "/metrics").text + repr(watched.exported)

    assert watched.conversation.id in everything
    for private in (PRIVATE, watched.token, watched.conversation.token, watched.model.api_key):
        assert private not in everything
