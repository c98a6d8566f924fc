/* The state of a network's channels, which the fabric changes and the routing rules read.
 *
 * A channel is one direction of a link, or a terminal's injection or ejection channel. A lane is
 * one of its virtual channels (VCs), with the buffer at the far end; its number is channel <<
 * lane_bits | VC.
 *
 * Flits are counted, not stored. A lane's buffer is a queue of packets, of which the first may have
 * partly left and the last partly come. Only a whole packet has another behind it, and its tail is
 * in one buffer at a time, so one link in each packet serves every queue that it passes through.
 * Memory therefore does not depend on the depth of the buffers. */
#ifndef I4_SIM_CHANNEL_H
#define I4_SIM_CHANNEL_H

#include <stdbool.h>

#include "base/random.h"
#include "net/vectorised.h"

#define I4_SIM_NONE UINT32_MAX

struct i4_packet {
    uint32_t behind; /* in the buffer that holds its tail, or in the list of unused packets */
    uint32_t source; /* terminals */
    uint32_t destination;
    uint32_t tag; /* the workload's own, and higher for a younger packet */
    uint32_t hops;
    uint16_t length;

    /* Kept by the routing rule. */
    uint8_t global_hops;
    bool detoured;
    union {
        uint32_t gates[2]; /* on a dragonfly: global links ahead, and then the ejection channel */
        struct {
            uint32_t target; /* of this leg */
            uint16_t ties;   /* a bit for each dimension */
            uint8_t leg;     /* 1 once the node of a detour is reached */
            uint8_t vc_class;
        };
    };
};

struct i4_lane {
    /* At the sender. */
    uint32_t owner; /* the lane whose first packet holds this one */
    uint32_t queue; /* flits that wait for it, and credits in use */
    uint16_t credits;
    uint16_t wake_at; /* the credits that the owner sleeps for, or 0 */

    /* At the receiver. */
    uint16_t ready;   /* flits that may leave */
    uint16_t awaited; /* the value of `ready` that wakes the lane */
    uint16_t left;    /* flits of the first packet that have yet to leave */
    uint16_t needed;  /* credits, for the next of them */
    uint32_t out;     /* the lane that the first packet holds */
    uint32_t first;
    uint32_t last;
};

struct i4_channel {
    uint32_t router;       /* at the far end */
    uint32_t read_in;      /* the last round in which a flit crossed that router from here */
    uint32_t fed_in;       /* the last round in which a flit crossed the near router to here */
    uint32_t free_from;    /* the cycle in which the next flit can set out */
    uint32_t unowned;      /* VCs, a bit each */
    uint32_t first_waiter; /* lanes whose heads want a VC here */
    uint32_t last_waiter;
    uint16_t flight; /* the link's delay and the far router's; 0 on an ejection channel */
    uint16_t credit_delay;
};

/* Channels are numbered: the links; the injection channels; the ejection channels; and a queue for
 * each terminal, whose first lane holds the packet that the terminal is sending. */
struct i4_channels {
    struct i4_channel *items;
    struct i4_lane *lanes;
    unsigned lane_bits;
    uint32_t now; /* these two are for the routing rule */
    struct i4_random random;
};

/* The sum of the queues of some VCs of a channel. */
static inline uint32_t i4_channel_queue(const struct i4_channels *channels, uint32_t channel,
                                        uint32_t vcs)
{
    const struct i4_lane *lanes = &channels->lanes[channel << channels->lane_bits];
    uint32_t sum = 0;
    for (; vcs; vcs &= vcs - 1)
        sum += lanes[__builtin_ctz(vcs)].queue;
    return sum;
}

#endif
