"""Starts moto 5.1.22 so that it runs the state machines that CloudFormation makes. The port is the one argument."""

import copy
import sys

from moto.core.config import default_user_config
from moto.server import main
from moto.sqs.models import Queue
from moto.stepfunctions import models
from moto.stepfunctions.parser.models import stepfunctions_parser_backends

default_user_config["stepfunctions"] = {"execute_state_machine": True}

# CloudFormation would put its machines where the interpreter does not look.
models.stepfunctions_backends = stepfunctions_parser_backends

# A machine that has run holds a lock, which cannot be deep-copied.
models.StateMachine.__deepcopy__ = lambda machine, memo: copy.copy(machine)

add_message = Queue.add_message


def add_message_without_invoking(queue, message):
    """moto would run the queue's consumer in Docker. The tests poll the queue instead."""
    queue.lambda_event_source_mappings.clear()
    add_message(queue, message)


Queue.add_message = add_message_without_invoking

main(["-H", "127.0.0.1", "-p", sys.argv[1]])
