from tests.commands import run

PAIRS = [
    {"text": "这台电脑就是沸物", "original": "这台电脑就是废物"},
    {"text": "加我薇*信领券", "original": "加我微信领券"},
    {"text": "去🍠看看", "original": "去小红书看看"},
    {"text": "没有🍚了", "original": "没有钱了"},
    {"text": "酒店的芙务很好", "original": "酒店的服务很好"},
]
TEXTS = [{"text": "瑞幸的App很好用，买了3杯"}, {"text": "沸水會燙傷人"}]


def learned_from(records, folder, *options):
    run("argot-learn", "--output", folder, *options, stdin=records)
    return folder
