# The Debian package: it installs, its demo closes the loop, and removing it stops the bench and keeps the log.
# tests/ports/clean-debian tries upgrading and purging, which are slow here.
units=(vplant@demo vplant-ecu@demo)
trap 'journalctl --no-pager -n 25 -o cat "${units[@]/#/-u}"; systemctl stop "${units[@]}" "systemd-udevd*" || true' EXIT
export PATH=/usr/sbin:/usr/bin
as_user() { setpriv --reuid nobody --regid nogroup --groups vplant "$@"; }
ecu_is_normal() { [[ $(vplant ctl get can.chassis.Status.Mode) == *"= 1" ]]; }
is_slowing() { vplant ctl get body.speed | awk '{exit !($3 < 26)}'; }

# dpkg knows which packages the host has, but not their files: reading those lists takes a minute here.
mkdir -p database/{info,updates}
cp /var/lib/dpkg/status database/
package() { dpkg --admindir="$PWD/database" --no-triggers --force-unsafe-io "$@" 2>&1 | grep -v 'files list file'; }
rm -f /usr/sbin/policy-rc.d # a container's, which forbids stopping a service

systemctl start systemd-udevd
package --install "$BUILD"/deb/vplant_*.deb
[[ -z $(find /etc/systemd/system /run/vplant -name 'vplant*' 2>/dev/null) ]] || fail "installing enabled or started a unit"

[[ $(stat -c %G:%a /dev/cpu_dma_latency) == vplant:660 ]] || fail "installing did not open the device to the group"
chown :root /dev/cpu_dma_latency && chmod 600 /dev/cpu_dma_latency # as at a boot, when the rule must do it
udevadm control --reload
udevadm trigger --settle --name-match=cpu_dma_latency

echo 'realtime: {max_lateness: 5 s}' >>/etc/vplant/demo.yaml # the emulated CPU is often late
systemctl start "${units[@]}"
wait_for 30 ecu_is_normal
ls -l "/proc/$(pgrep -x vplant)/fd" >descriptors
contains descriptors /dev/cpu_dma_latency
as_user vplant ctl set road.friction=0.3 input.throttle=0 input.brake_pedal=1
wait_for 60 is_slowing
systemctl stop vplant-ecu@demo
as_user vplant ctl status >status
contains status running vcan0 /var/log/vplant/demo/demo-

package --remove vplant
! pgrep -x vplant || fail "the plant outlived its package"
contains /etc/vplant/demo.yaml max_lateness

# Only the ECU's ABS opens an outlet valve, and it learns of the locking wheels only from the plant's frames.
"$BUILD/vplant" export /var/log/vplant/demo/demo-*.mf4 frames.log
"$BUILD/vplant" can decode "$PROJECT/configs/bus/default.dbc" frames.log >decoded.csv
releases=$(awk -F, '$3 == "BrakeValves" && $4 ~ /Outlet/ && $5 > 0' decoded.csv | wc -l)
((releases > 0)) || fail "the ECU never opened an outlet valve"
note "the ECU commanded an outlet valve open $releases times"
