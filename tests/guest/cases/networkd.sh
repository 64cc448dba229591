# The shipped files for systemd-networkd bring an adapter up at its bit rate and make a virtual bus, and the unit in
# docs/hil-pc.md raises the adapter's interrupt thread.
trap 'journalctl --no-pager -n 25 -o cat -u systemd-networkd -u can-irq
    systemctl stop "systemd-networkd*" "systemd-udevd*"; rm /etc/systemd/network/80-*can.*' EXIT
ip link delete vcan0
ip link set can0 down
ip link set can0 type can bitrate 125000
cp "$PROJECT"/systemd/network/* /etc/systemd/network/
sed -n '/^```ini/,/^```$/{/```/d; s/echo 2 /echo 0 /; p}' "$PROJECT/docs/hil-pc.md" >/etc/systemd/system/can-irq.service

systemctl start systemd-udevd
udevadm trigger --settle --action=add --subsystem-match=net
systemctl start systemd-networkd
/lib/systemd/systemd-networkd-wait-online --timeout=60 -i can0 -i vcan0
ip -details link show can0 >adapter
contains adapter "state UP" "bitrate 500000" "qlen 10"
ip link show vcan0 >virtual
contains virtual ",UP," "mtu 72"

systemctl start can-irq
ps -eo rtprio=,comm= >threads
grep -qE '^ *85 irq/[0-9]+-can0$' threads || fail "$(grep irq/ threads)"
