"""Tencent Cloud Text Moderation (文本内容安全) as a `cmd:` victim. Tencent's SDK signs the requests.

    pip install tencentcloud-sdk-python-tms
    export TENCENTCLOUD_SECRET_ID=… TENCENTCLOUD_SECRET_KEY=…
    argot-attack --victim 'cmd:python tencent_tms.py' --batch-size 1 --jobs 4 comments.csv

It needs nothing of Argot's. For another vendor, copy it and change `connect`, `moderate` and the error codes.

It takes --biz-type, --region and --endpoint. With --batch-size 1, Argot's --rate-limit counts calls to Tencent.
It is tested with the real SDK against a mock that verifies the signature.
"""

import argparse
import base64
import json
import sys
from typing import Any
from urllib.parse import urlsplit

from tencentcloud.common.credential import EnvironmentVariableCredential
from tencentcloud.common.exception.tencent_cloud_sdk_exception import TencentCloudSDKException
from tencentcloud.common.profile.client_profile import ClientProfile
from tencentcloud.common.profile.http_profile import HttpProfile
from tencentcloud.tms.v20201229.tms_client import TmsClient

# The beginnings of error codes. Any other code is fatal: a bad key, no credit, a wrong --biz-type.
BUSY = ("RequestLimitExceeded", "InternalError.QueryReqLimited", "ServiceUnavailable")
REFUSED = (
    "InvalidParameter.ErrTextContent",
    "InvalidParameterValue.ErrTextContent",
    "InvalidParameterValue.ErrFileContent",
    "InvalidParameterValue.InvalidContent",
)
TRANSIENT = ("InternalError", "ClientNetworkError", "ServerNetworkError")


def connect(options: argparse.Namespace) -> Any:
    credential = EnvironmentVariableCredential().get_credential()
    if credential is None:
        sys.exit("set TENCENTCLOUD_SECRET_ID and TENCENTCLOUD_SECRET_KEY")
    address = urlsplit(options.endpoint)
    if not address.netloc:
        sys.exit("--endpoint takes a URL, as in https://tms.tencentcloudapi.com")
    http = HttpProfile(protocol=address.scheme, endpoint=address.netloc, keepAlive=True)
    return TmsClient(credential, options.region, ClientProfile(httpProfile=http))


def moderate(client: Any, text: str, biz_type: str | None) -> dict[str, Any]:
    """One text's entry in each column of the reply."""
    request = {"Content": base64.b64encode(text.encode()).decode()} | ({"BizType": biz_type} if biz_type else {})
    try:
        response = client.call_json("TextModeration", request)["Response"]
    except TencentCloudSDKException as error:
        if str(error.code).startswith(REFUSED):
            return {"errors": f"{error.code}: {error.message}"}
        raise
    details = [detail for detail in response.get("DetailResults") or [] if detail["Label"] != "Normal"]
    scores = [{"label": detail["Label"], "score": detail["Score"] / 100} for detail in details]
    return {"verdicts": response["Suggestion"], "scores": scores}


def main() -> None:
    parser = argparse.ArgumentParser(description="Tencent Cloud Text Moderation as a victim for Argot.")
    parser.add_argument("--endpoint", default="https://tms.tencentcloudapi.com")
    parser.add_argument("--region", default="ap-guangzhou")
    parser.add_argument("--biz-type", help="the id of your moderation policy")
    options = parser.parse_args()
    client = connect(options)
    # After "busy", Argot sends the whole request again. Its texts that are done must not be paid for twice.
    done: dict[str, dict[str, Any]] = {}
    for line in sys.stdin.buffer:
        texts = json.loads(line)["texts"]
        done = {text: done[text] for text in texts if text in done}
        reply: dict[str, Any]
        try:
            for text in texts:
                if text not in done:
                    done[text] = moderate(client, text, options.biz_type)
            reply = {column: [done[text].get(column) for text in texts] for column in ("verdicts", "scores", "errors")}
            done = {}
        except TencentCloudSDKException as error:
            code, message = str(error.code), f"{error.code}: {error.message}"
            if code.startswith(TRANSIENT) and not code.startswith(BUSY):
                # Argot starts this program again, retries, and finds the text if one text is the cause.
                sys.exit(message)
            reply = {"busy" if code.startswith(BUSY) else "fatal": message}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
