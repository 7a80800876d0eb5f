"""`grounding devices`."""

from grounding.cli._options import Json
from grounding.cli._output import print_json, print_table, say


def devices(json: Json = False) -> None:
    """List this computer's cameras and serial ports.

    Example: grounding devices
    """
    from sensors.devices import list_cameras, list_ports

    cameras, ports = list_cameras(), list_ports()
    if json:
        print_json({"cameras": cameras, "ports": ports})
        return
    if cameras:
        rows = [
            (c["source"], c["name"] or "", c["problem"] or "{}×{}".format(*c["size"]))
            for c in cameras
        ]
        print_table(["source", "name", "picture"], rows, "Cameras, for `grounding live SOURCE`:")
    else:
        say("No camera found. `grounding live sim` needs none.")
    if ports:
        lines = [(p["port"], p["name"] or "", p["usb"] or "", p["problem"] or "") for p in ports]
        print_table(["port", "name", "USB id", ""], lines, "Ports, for --robot and --sensor:")
    else:
        say("No serial port found.")
