"""Ask a running service: start `oracle serve`, then run `python examples/client.py [HOST:PORT]`."""

import sys
from collections import Counter

from oracle import Client, from_hex

with Client(sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:50051", verify=True) as client:
    print("The majority of three has degree", client.degree("maj(a, b, c)"))

    answer = client.solve("a ^ b")
    print("XOR has degree", answer.degree, "and its classifier says", answer.classifier.predict(["01", "11"]))

    functions = (from_hex(f"{bits:02x}") for bits in range(256))
    degrees = Counter(answer.degree for answer in client.solve_many(functions, detail="degree"))
    print("The functions of three variables, by degree:", dict(sorted(degrees.items())))
