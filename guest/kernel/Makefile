# SPDX-License-Identifier: MIT OR GPL-2.0
# make [KDIR=HEADERS]         builds nvidia-shim.ko
# make install                puts it among that kernel's modules
# make source DESTDIR=FOLDER  copies out a source tree that stands alone, as DKMS needs

KVER ?= $(shell uname -r)
KDIR ?= /lib/modules/$(KVER)/build

modules clean:
	$(MAKE) -C $(KDIR) M=$(CURDIR) $@

install: modules
	$(MAKE) -C $(KDIR) M=$(CURDIR) modules_install
# Without a System.map, which packaged headers lack, that leaves out depmod.
	$(if $(INSTALL_MOD_PATH),,depmod $(KVER))

source:
	$(if $(DESTDIR),,$(error name the folder with DESTDIR=FOLDER))
	install -d "$(DESTDIR)"
	install -m 644 Kbuild Makefile dkms.conf firecracker.config $(filter-out %.mod.c,$(wildcard *.[ch])) \
		$(wildcard ../../broker/wire/protocol.h) "$(DESTDIR)"

.PHONY: modules clean install source
