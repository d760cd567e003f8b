name: errands
public: true
orchestration: {type: python, function: errand}
